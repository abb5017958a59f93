// Looks at, and deletes, what the repository already holds.
import type { Command } from "commander";
import { compareSetOf, STATUS_WORDS } from "../../evidence/compare-set";
import { stateOf } from "../../evidence/comparison";
import { historyAdapters } from "../../history/adapters";
import { newestFirst } from "../../history/listing";
import { listSources } from "../../history/sources";
import { InputError, messageOf } from "../../platform/errors";
import type { Project } from "../../runner/project";
import { deleteComparison } from "../../runner/results";
import { listComparisons, readComparison } from "../../store/comparisons";
import { jsonOption, outputOptions, type OutputFlags } from "../options";
import { EXIT, oneLine, print, table, tell } from "../output";
import { currentProject, experimentIdOf, ID_HELP } from "../project";
import { report } from "../report";
import { readReply } from "../terminal";

export function storedCommands(program: Command): void {
  jsonOption(program.command("list").description("list this repository's comparisons")).action(
    list,
  );
  outputOptions(
    program.command("show").description("print a comparison's result").argument("<id>", ID_HELP),
  ).action(show);
  jsonOption(
    program
      .command("delete")
      .description("delete a comparison with its refs")
      .argument("<id>", ID_HELP),
  )
    .option("-y, --yes", "do not ask first")
    .action(remove);
  jsonOption(
    program.command("history").description("list past sessions that `compare --replay` can take"),
  )
    .option("--history-catalog <file>", "also list a checkpoint-history.v1 catalog")
    .action(history);
}

async function list(flags: OutputFlags): Promise<void> {
  const project = await currentProject();
  const entries = [];
  for (const id of await listComparisons(project.store)) entries.push(await entryOf(project, id));
  const rows = entries.map(({ experimentId, state, verdicts, request }) => [
    experimentId,
    state,
    verdicts.map((status) => STATUS_WORDS[status]).join(", "),
    oneLine(request, 60),
  ]);
  print(flags, entries, () =>
    rows.length > 0
      ? table(["ID", "State", "Verdict", "Request"], rows)
      : ["No comparisons yet. `forkpoint compare` runs one."],
  );
}

async function entryOf({ store }: Project, experimentId: string) {
  try {
    const comparison = await readComparison(store, experimentId);
    return {
      experimentId,
      state: stateOf(comparison),
      createdAt: new Date(comparison.createdAt).toISOString(),
      verdicts: compareSetOf(comparison).contrasts.map(({ status }) => status),
      request: comparison.definition.request,
    };
  } catch (error) {
    tell(messageOf(error));
    return { experimentId, state: "unreadable", verdicts: [], request: "" };
  }
}

async function show(typed: string, flags: OutputFlags): Promise<void> {
  const project = await currentProject();
  report(await readComparison(project.store, await experimentIdOf(project, typed)), flags);
}

async function remove(typed: string, flags: OutputFlags & { yes?: boolean }): Promise<void> {
  const project = await currentProject();
  const experimentId = await experimentIdOf(project, typed);
  if (process.stdin.isTTY && !flags.yes) {
    const question = `Delete ${experimentId} with its evidence and every trial's work? [y/N] `;
    const agrees = await readReply(question, (text) => /^y(es)?$/i.test(text.trim()));
    if (!agrees) throw new InputError("Nothing was deleted.");
  }
  await deleteComparison(project, experimentId);
  print(flags, { experimentId, deleted: true }, () => [`Deleted ${experimentId}.`]);
}

async function history(flags: OutputFlags & { historyCatalog?: string }): Promise<void> {
  const adapters = historyAdapters({ ...(await currentProject()), catalog: flags.historyCatalog });
  const sources = await listSources(adapters);
  for (const problem of sources.flatMap(({ problem }) => problem ?? [])) {
    tell(problem);
    process.exitCode = EXIT.badInput;
  }
  const items = newestFirst(
    sources.flatMap(({ adapterId, label, items }) =>
      items.map((item) => ({ ...item, id: `${adapterId}:${item.id}`, source: label })),
    ),
  );
  const rows = items.map(({ id, source, occurredAt, title }) => [
    id,
    source,
    occurredAt === undefined ? "" : new Date(occurredAt).toLocaleString(),
    oneLine(title, 60),
  ]);
  print(flags, items, () =>
    rows.length > 0
      ? table(["ID", "Source", "When", "Request"], rows)
      : ["No past sessions in this repository."],
  );
}

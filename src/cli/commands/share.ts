import { extname, resolve } from "node:path";
import { Option, type Command } from "commander";
import { InputError } from "../../platform/errors";
import { importBundle } from "../../share/bundle";
import { exportText, exportToFile } from "../../share/export";
import { EXTENSIONS, type Format } from "../../share/saving";
import { jsonOption } from "../options";
import { print, tell } from "../output";
import { currentProject, experimentIdOf } from "../project";
import { nonEmpty, wholeNumber } from "../values";

const FORMATS = Object.keys(EXTENSIONS) as Format[];

interface ExportFlags {
  format?: Format;
  output?: string;
  json?: boolean;
}

export function shareCommands(program: Command): void {
  const exporting = program
    .command("export")
    .description("write a comparison or suite run as Markdown or a bundle, or a trial as ATIF")
    .argument("<id>", "a comparison's or suite run's id, or `last`")
    .argument("[run]", "for ATIF: baseline, candidate, candidate-2, …")
    .argument("[trial]", "for ATIF: from 1", wholeNumber(1))
    .addOption(
      new Option("--format <format>", "default: by the output's extension, or markdown").choices(
        FORMATS,
      ),
    )
    .option("-o, --output <file>", "default: stdout, or ID.forkpoint for a bundle", nonEmpty);
  jsonOption(exporting).action(exportEvidence);

  const importing = program
    .command("import")
    .description("add a bundle's evidence to this repository, without running anything")
    .argument("<file>", "a bundle from `forkpoint export`");
  jsonOption(importing).action(importEvidence);
}

async function exportEvidence(
  typed: string,
  laneId: string | undefined,
  trial: number | undefined,
  flags: ExportFlags,
): Promise<void> {
  const format = flags.format ?? (laneId ? "atif" : formatOf(flags.output));
  if (laneId && format !== "atif") {
    throw new InputError(
      "Only ATIF takes a run and a trial. Leave them out, or use --format atif.",
    );
  }
  const project = await currentProject();
  const subject = { id: await experimentIdOf(project, typed), format, laneId, trial };
  const output = flags.output ?? (format === "bundle" && `${subject.id}.${EXTENSIONS.bundle}`);
  if (!output) {
    const text = await exportText(project, subject);
    // ATIF is a JSON document already.
    print({ json: flags.json && format !== "atif" }, { markdown: text }, () => [text.trimEnd()]);
    return;
  }
  const path = resolve(output);
  const warnings = await exportToFile(project, { ...subject, path });
  for (const warning of warnings) tell(`Warning: ${warning}`);
  print(flags, { path, format, warnings }, () => [`Wrote ${path}`]);
}

function formatOf(output = ""): Format {
  return FORMATS.find((format) => extname(output) === `.${EXTENSIONS[format]}`) ?? "markdown";
}

async function importEvidence(file: string, flags: { json?: boolean }): Promise<void> {
  const { experimentIds, suite } = await importBundle(await currentProject(), resolve(file));
  print(flags, { experimentIds, suiteRunId: suite?.runId }, () =>
    suite
      ? [`Imported ${suite.runId}. \`forkpoint suite show ${suite.runId}\` prints its result.`]
      : experimentIds.map((id) => `Imported ${id}. \`forkpoint show ${id}\` prints its result.`),
  );
}

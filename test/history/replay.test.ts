import { join } from "node:path";
import { expect, it } from "vitest";
import { atifOf } from "../../src/history/atif";
import { readTrace } from "../../src/history/session-file";
import { openProject } from "../../src/runner/project";
import { readComparison } from "../../src/store/comparisons";
import { referencePath, trajectoryPath } from "../../src/store/store";
import { align } from "../../src/trace/align";
import { promptsOf, scriptedAgent } from "../support/agent";
import { forkpoint } from "../support/cli";
import { folderWith, repositoryWith } from "../support/repository";
import { recordedSession, REQUEST } from "./homes";

const steps = [
  { read: "sum.js" },
  { run: "exit 3" },
  { write: "sum.js", text: "fixed\n" },
  { say: "Done." },
];

/** Runs one trial beside the first past run that `source` lists. */
async function replay(root: string, source: string, agent: { argv: string[] }) {
  const listed = await forkpoint(root, "history", "--json");
  const { id } = listed.json.find((item) => item.id.startsWith(`${source}:`));
  const flags = [
    "--replay",
    id,
    "--variant",
    "model=a",
    "--trials",
    "1",
    "--permissions",
    "all",
    "--json",
  ];
  const { json, code, stderr } = await forkpoint(root, "compare", ...flags, "--", ...agent.argv);
  expect(code, stderr).toBe(0);
  const { store } = await openProject(root);
  const comparison = await readComparison(store, json.experimentId);
  const [observed] = json.observedLanes;
  const reference = await readTrace(referencePath(store, comparison, observed.laneId));
  const trial = await readTrace(trajectoryPath(store, comparison.attempts[0]));
  return { store, comparison, observed, reference: reference.trace, trial: trial.trace };
}

it("replays a recorded session from its commit, then that trial, and exports it", async () => {
  const { root, git, commit } = repositoryWith({ "sum.js": "broken\n" });
  const start = git("rev-parse", "HEAD");
  recordedSession(process.env.HOME!, "codex", root, start);
  commit({ "sum.js": "fixed since\n" });
  const agent = scriptedAgent({ models: { a: steps } });

  const first = await replay(root, "codex", agent);
  expect(promptsOf(agent)).toMatchObject([{ prompt: REQUEST }]);
  expect(first.comparison.attempts[0].result?.base).toBe(start);
  expect(first.observed).toMatchObject({
    matched: false,
    missing: expect.arrayContaining(["sessionContext", "model"]),
  });
  expect(align(first.reference.calls, first.trial.calls)[0]).toEqual({
    left: 0,
    right: 0,
    relation: "exact",
  });

  const second = await replay(root, "trials", agent);
  expect(second.observed).toMatchObject({ matched: true, missing: [] });
  expect(second.reference.calls).toEqual(first.trial.calls);
  expect(align(second.reference.calls, second.trial.calls).map(({ relation }) => relation)).toEqual(
    ["exact", "exact", "exact"],
  );

  const atif = await atifOf(first.store, first.comparison, first.comparison.attempts[0]);
  const { trace } = await readTrace(
    join(folderWith({ "trial.json": JSON.stringify(atif) }), "trial.json"),
  );
  expect(atif).toMatchObject({
    schema_version: "ATIF-v1.7",
    agent: { model_name: "a" },
    extra: { commit: start },
  });
  expect(trace.calls).toEqual(first.trial.calls);
  expect(trace.messages).toEqual(first.trial.messages);
});

// What a release has stored opens in every later one. The fixture is a repository with its store,
// suite and bundle, as the formats of version 1 wrote them. It is never made again: a new version
// of a format gets a fixture of its own.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../src/runner/project";
import { draftOf } from "../../src/runner/rerun";
import { scriptedAgent } from "../support/agent";
import { forkpoint } from "../support/cli";
import { outcomesOf, SOLVES } from "../support/comparison";
import { folderWith, gitIn } from "../support/repository";

const [CAPPED, SUITE_TASK, REGRADED] = [0, 1, 2];
const agent = ["--", ...scriptedAgent({ models: { a: SOLVES, b: SOLVES } }).argv];

function unpacked() {
  const folder = folderWith();
  const input = readFileSync(join(import.meta.dirname, "fixtures/v1.tar.gz"));
  execFileSync("tar", ["-xzf", "-", "--no-same-owner"], { cwd: folder, input });
  const root = join(folder, "repository");
  const { comparisons, suite } = JSON.parse(readFileSync(join(folder, "shown.json"), "utf8"));
  const json = async (...args: string[]) => {
    const result = await forkpoint(root, ...args);
    expect(result.code, result.stderr).toBe(0);
    return result.json;
  };
  return { folder, root, json, suite, comparisons, ids: Object.keys(comparisons) };
}

/** What must last. Sentences may be reworded. */
const factsOf = ({ state, contrasts, lanes, trials }) => ({
  state,
  statuses: contrasts.map(({ status }) => status),
  passed: lanes.map(({ aggregate }) => [aggregate.passedTrials, aggregate.totalCostUsd]),
  trials: trials.map(({ ref, classification, grade }) => [ref, classification, grade?.score]),
});

test("each comparison opens with the facts, traces and work that it had", async () => {
  const { root, json, comparisons, ids } = unpacked();
  expect((await json("list", "--json")).map(({ experimentId }) => experimentId)).toEqual(ids);
  for (const id of ids) {
    expect(factsOf(await json("show", id, "--json"))).toEqual(factsOf(comparisons[id]));
  }
  const [{ artifactDirectory }] = comparisons[ids[SUITE_TASK]].trials;
  const trajectory = join(".git/forkpoint", artifactDirectory, "trajectory.jsonl");
  const { calls } = await json("trace", trajectory, "--json");
  expect(calls.map(({ kind }) => kind)).toEqual(["read", "edit"]);

  await json("adopt", ids[REGRADED], "candidate", "1");
  expect(readFileSync(join(root, "answer.txt"), "utf8")).toBe("42\n");
  expect(await draftOf(await openProject(root), ids[CAPPED])).toMatchObject({ maxCostUsd: 0.03 });
});

test("a comparison that had stopped goes on from its lock", async () => {
  const { json, ids } = unpacked();
  const resumed = await json("resume", ids[CAPPED], "--max-cost", "1", "--json", ...agent);
  expect(outcomesOf(resumed)).toMatchObject({
    baseline: ["passed", "passed"],
    candidate: ["passed", "passed"],
  });
});

test("a suite's run opens, and its file runs again", async () => {
  const { json, suite } = unpacked();
  const passes = ({ tasks }) => tasks[0].cells.map(({ aggregate }) => aggregate.passedTrials);
  expect(passes(await json("suite", "show", suite.runId, "--json"))).toEqual([0, 1]);
  const flags = ["--variant", "model=a", "--variant", "model=b", "--permissions", "all", "--json"];
  expect(passes(await json("suite", "run", "--trials", "1", ...flags, ...agent))).toEqual([1, 1]);
});

test("a bundle opens in another clone", async () => {
  const { folder, root, comparisons, ids } = unpacked();
  const clone = folderWith();
  gitIn(clone, "clone", "--quiet", "--no-local", root, ".");
  await forkpoint(clone, "import", join(folder, "shared.forkpoint"));
  const { json } = await forkpoint(clone, "show", "last", "--json");
  expect(factsOf(json)).toEqual(factsOf(comparisons[ids[REGRADED]]));
});

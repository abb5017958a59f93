import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { promptsOf } from "../support/agent";
import { forkpoint, startForkpoint } from "../support/cli";
import { folderWith, gitIn } from "../support/repository";
import { agentFlags, CHECK, historyWith, solving } from "./history";

const FRUIT = ["apple", "pear", "plum"];
const MODELS = ["--variant", "model=good", "--variant", "model=poor"];

function suiteWith(names, change = (tasks) => tasks) {
  const repo = historyWith(...names);
  const tasks = names.map((id, index) => {
    const commit = repo.commits[index];
    return { id, request: `Add ${id}`, at: `${commit}^`, commit, hiddenTests: [`test/${id}.js`] };
  });
  const suite = {
    schemaVersion: "forkpoint-suite.v1",
    grading: { checks: [{ command: CHECK }] },
    tasks: change(tasks),
  };
  repo.commit({ "forkpoint.suite.json": JSON.stringify(suite), "AGENTS.md": "new rules" });
  return repo;
}

function cloneOf({ root }) {
  const clone = join(folderWith(), "another name");
  gitIn(root, "clone", "--quiet", "--no-local", root, clone);
  return clone;
}

const passes = ({ tasks }) =>
  tasks.map(({ taskId, cells }) => [taskId, ...cells.map((cell) => cell.aggregate.passedTrials)]);

test("every variant starts from today's instructions, without the task's tests", async () => {
  const repo = suiteWith(["apple"]);
  repo.write({ "try/CLAUDE.md": "extra" });
  const blind = (steps) => [{ if: "test/apple.js", else: [{ if: "try/CLAUDE.md", else: steps }] }];
  const { flags } = agentFlags({
    only: blind([{ if: "AGENTS.md", has: "new rules", then: solving("apple") }]),
  });
  const variants = ["default", "harness=try", "harness=@HEAD~"].flatMap((spec) => [
    "--variant",
    spec,
  ]);
  const { json } = await forkpoint(
    repo.root,
    "suite",
    "run",
    ...variants,
    "--trials",
    "1",
    ...flags,
  );
  expect(passes(json)).toEqual([["apple", 1, 1, 0]]);
});

describe("shards in separate clones", () => {
  test("merge into the result of one machine, and only if they fit together", async () => {
    const repo = suiteWith(FRUIT);
    const { flags } = agentFlags({ good: solving(...FRUIT), poor: solving("apple") });
    const run = (root, ...more) =>
      forkpoint(root, "suite", "run", ...MODELS, "--trials", "4", ...more, ...flags);
    const [whole, first, second, foreign] = await Promise.all([
      run(repo.root),
      run(cloneOf(repo), "--shard", "1/2"),
      run(cloneOf(repo), "--shard", "2/2"),
      run(cloneOf(repo), "--shard", "4/4", "--timeout", "99"),
    ]);
    expect(passes(first.json)).toEqual([
      ["plum", 4, 0],
      ["apple", 4, 4],
    ]);
    expect(first.json.contrasts).toEqual([]);

    const home = cloneOf(repo);
    const merge = (shards, ...more) =>
      forkpoint(home, "suite", "merge", ...shards.map(({ json }) => json.bundle), ...more);
    for (const [shards, message] of [
      [[first, second, foreign], "come from different locks"],
      [[first, first, second], 'The trials of the task "apple" overlap'],
      [[first], "No shard holds pear"],
    ]) {
      const { code, stderr } = await merge(shards);
      expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    }
    expect(gitIn(home, "for-each-ref", "refs/forkpoint")).toBe("");

    const merged = await merge(
      [second, first],
      "--json",
      "--fail-on",
      "reject",
      "--summary",
      "summary.md",
    );
    expect([merged.code, merged.json.contrasts[0].status]).toEqual([3, "reject"]);
    expect(merged.json.contrasts).toEqual(whole.json.contrasts);
    expect(merged.json.lockDigest).toBe(whole.json.lockDigest);
    expect(passes(merged.json)).toEqual([
      ["pear", 4, 0],
      ["plum", 4, 0],
      ["apple", 4, 4],
    ]);
    expect(readFileSync(join(home, "summary.md"), "utf8")).toContain("plum");
    const { json } = await forkpoint(home, "show", merged.json.tasks[0].experimentId, "--json");
    expect(gitIn(home, "show", `${json.trials[0].ref}:pear.js`)).toContain("pear");
  });
});

test.skipIf(process.platform === "win32")(
  "after a cancel, resume runs only what is missing",
  async () => {
    const repo = suiteWith(["apple", "pear"]);
    const signals = folderWith();
    const waiting = [{ until: join(signals, "go") }];
    const { agent, flags } = agentFlags({
      good: [{ turns: [[], waiting, [], []] }, ...solving("apple", "pear")],
      poor: [],
    });
    const { child, finished } = startForkpoint(repo.root, [
      "suite",
      "run",
      ...MODELS,
      "--trials",
      "1",
      "--jobs",
      "1",
      ...flags,
    ]);
    const started = (model) => promptsOf(agent).filter((prompt) => prompt.model === model).length;
    await vi.waitUntil(() => started("good") === 2, { timeout: 100_000 });
    child.kill("SIGINT");
    const { json: cancelled } = await finished;
    expect(cancelled.tasks.map(({ isComplete }) => isComplete)).toContain(false);

    const { json } = await forkpoint(repo.root, "suite", "resume", "last", ...flags);
    expect(passes(json)).toEqual([
      ["apple", 1, 0],
      ["pear", 1, 0],
    ]);
    expect([started("good"), started("poor")]).toEqual([3, 2]);

    await forkpoint(repo.root, "suite", "delete", json.runId);
    expect((await forkpoint(repo.root, "suite", "list", "--json")).json).toEqual([]);
    expect(repo.git("for-each-ref", "refs/forkpoint")).toBe("");
  },
);

test("one job limit holds over all tasks", async () => {
  const repo = suiteWith(FRUIT);
  const { flags } = agentFlags({ good: [{ wait: 200 }], poor: [] });
  const { json } = await forkpoint(
    repo.root,
    "suite",
    "run",
    ...MODELS,
    "--trials",
    "1",
    "--jobs",
    "3",
    ...flags,
  );
  const steps = { "trial-started": 1, "trial-finished": -1 };
  const events = json.tasks
    .flatMap(({ experimentId }) =>
      repo.read(`.git/forkpoint/experiments/${experimentId}/events.jsonl`).trim().split("\n"),
    )
    .map((line) => JSON.parse(line))
    .filter(({ type }) => type in steps)
    .sort((a, b) => a.at - b.at || steps[a.type] - steps[b.type]);
  let running = 0;
  expect(events).toHaveLength(12);
  expect(Math.max(...events.map(({ type }) => (running += steps[type])))).toBeLessThanOrEqual(3);
});

test("variants that come to the same instructions are pointed out before any agent runs", async () => {
  const { flags } = agentFlags({ only: [] });
  const variants = ["--variant", "harness=@HEAD", "--variant", "default", "--trials", "1"];
  const { stderr, json } = await forkpoint(
    suiteWith(["apple"]).root,
    "suite",
    "run",
    ...variants,
    ...flags,
  );
  expect(stderr.split("trial 1")[0]).toContain(
    "Warning: baseline-vs-candidate can get no verdict.",
  );
  expect(json.contrasts[0].status).toBe("descriptive");
});

test("a task whose check cannot run stops alone", async () => {
  const broken = { grading: { checks: [{ command: "no-such-program" }] } };
  const repo = suiteWith(["apple", "pear"], ([apple, pear]) => [{ ...apple, ...broken }, pear]);
  const { flags } = agentFlags({ good: solving("pear"), poor: [] });
  const { json } = await forkpoint(repo.root, "suite", "run", ...MODELS, "--trials", "1", ...flags);
  expect(passes(json)).toEqual([
    ["pear", 1, 0],
    ["apple", 0, 0],
  ]);
  expect(json.tasks[1].problem).toContain("no-such-program");
});

test("an agent that keeps failing is not tried on further tasks", async () => {
  const limited = [{ error: "429 rate limit exceeded" }];
  const { agent, flags } = agentFlags({ good: limited, poor: limited });
  const { json } = await forkpoint(
    suiteWith(FRUIT).root,
    "suite",
    "run",
    ...MODELS,
    "--jobs",
    "1",
    ...flags,
  );
  expect(promptsOf(agent)).toHaveLength(3);
  expect(json.contrasts[0].status).toBe("infrastructure_error");
});

test("a comparison with uncommitted work and hidden tests becomes a task that runs in a clone", async () => {
  const repo = historyWith();
  repo.write({ "draft.js": "staged" });
  repo.git("add", "draft.js");
  repo.write({ "draft.js": "edited" });
  const hidden = folderWith({ "test/apple.js": 'require("../apple")' });
  const { flags } = agentFlags({
    good: [{ if: "draft.js", has: "edited", then: solving("apple") }],
    poor: [],
  });
  const design = [...MODELS, "--trials", "1", ...flags];
  await forkpoint(
    repo.root,
    "compare",
    "--prompt",
    "Add apple",
    "--check",
    CHECK,
    "--hidden",
    hidden,
    ...design,
  );

  expect((await forkpoint(repo.root, "suite", "add", "last")).code).toBe(0);
  repo.commit({ "draft.js": null });
  const { json } = await forkpoint(cloneOf(repo), "suite", "run", ...design);
  expect(passes(json)).toEqual([["add-apple", 1, 0]]);
});

test.each([
  [{ at: "f".repeat(40) }, 'The task "pear" cannot run. The revision'],
  [{ hiddenTests: ["test/gone.js"] }, "has no file test/gone.js"],
  [{ id: "apple" }, 'two tasks "apple"'],
  [{ prompt: "Typo" }, "tasks[1].prompt is not a known field"],
])("a task with %j is refused before any is locked", async (fault, message) => {
  const repo = suiteWith(["apple", "pear"], ([apple, pear]) => [apple, { ...pear, ...fault }]);
  const { flags } = agentFlags({ good: [], poor: [] });
  const { code, stderr } = await forkpoint(repo.root, "suite", "run", ...MODELS, ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(existsSync(join(repo.root, ".git/forkpoint/experiments"))).toBe(false);
});

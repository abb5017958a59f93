import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { promptsOf } from "../support/agent";
import { forkpoint } from "../support/cli";
import {
  CHECK,
  comparing,
  MISSES,
  outcomesOf,
  SOLVES,
  taskRepository,
} from "../support/comparison";
import { folderWith } from "../support/repository";

const ONCE = ["--trials", "1", "--check", CHECK];

test("a better model is accepted early, and the result reopens from its evidence", async () => {
  const repository = taskRepository();
  const { agent, args } = comparing(
    { models: { weak: MISSES, strong: SOLVES } },
    "--check",
    CHECK,
    "--trials",
    "12",
    "--jobs",
    "1",
  );
  const { code, json, stderr } = await repository.run(...args);

  expect(code).toBe(0);
  expect(json.schemaVersion).toBe("harness-compare-set.v2");
  expect(json.contrasts).toMatchObject([
    {
      status: "accept",
      attribution: { mode: "attributable", axis: "model" },
      matchedPairs: { pairs: 5 },
    },
  ]);
  expect(outcomesOf(json)).toEqual({
    baseline: Array(5).fill("failed"),
    candidate: Array(5).fill("passed"),
  });
  expect(stderr).toContain("candidate, trial 5: passed");
  expect(new Set(promptsOf(agent).map(({ cwd }) => cwd)).size).toBe(10);
  expect(readdirSync(tmpdir()).filter((name) => name.startsWith("forkpoint-"))).toEqual([]);

  const { ref, artifactDirectory } = json.trials.at(-1);
  expect(ref).toBe(`refs/forkpoint/experiments/${json.experimentId}/candidate/5`);
  expect(repository.git("show", `${ref}:answer.txt`)).toBe("42");
  expect(repository.git("rev-parse", `${ref}^`)).toBe(repository.git("rev-parse", "HEAD"));
  const folder = join(repository.store, artifactDirectory);
  expect(readdirSync(folder)).toEqual(
    expect.arrayContaining(["trajectory.jsonl", "patch.diff", "grade.json", "receipt.json"]),
  );

  expect((await repository.run("show", json.experimentId, "--json")).json).toEqual(json);
  expect((await repository.run("list", "--json")).json).toMatchObject([
    { experimentId: json.experimentId, state: "finished" },
  ]);
  expect((await repository.run("show", "last", "--fail-on", "reject,accept")).code).toBe(3);
  expect((await repository.run("show", "last", "--fail-on", "reject")).code).toBe(0);
  const traced = await forkpoint(folderWith(), "trace", join(folder, "trajectory.jsonl"), "--json");
  expect(traced.json.calls).toMatchObject([
    { kind: "read", resource: "answer.txt", status: "completed" },
    { kind: "edit", resource: "answer.txt", status: "completed" },
  ]);
});

test("nothing an agent does to git reaches the user's repository, a later commit or a sibling", async () => {
  const repository = taskRepository();
  const checkpoint = repository.git("rev-parse", "HEAD");
  const later = repository.commit({ "solution.txt": "later\n" });
  repository.git("branch", "precious");
  repository.write({ "answer.txt": "stashed\n" });
  repository.git("stash");
  repository.write({ "answer.txt": "staged\n", "notes.txt": "untracked\n" });
  repository.git("add", "answer.txt");
  const state = () => [
    repository.git("for-each-ref", "refs/heads", "refs/stash"),
    repository.git("symbolic-ref", "HEAD"),
    ...[".git/index", ".git/config", "answer.txt", "notes.txt"].map(repository.read),
  ];
  const before = state();

  const report = join(folderWith(), "seen.txt");
  const meddles = [
    { run: `git cat-file --batch-all-objects --batch-check >> "${report}"` },
    { write: "answer.txt", text: "to be stashed\n" },
    { run: "git -c user.name=a -c user.email=a@example.invalid stash" },
    { run: "git config user.name intruder" },
    { run: "git branch -D precious main" },
    { write: "answer.txt", text: "42\n" },
  ];
  const flags = ["--at", checkpoint, "--trials", "2", "--jobs", "1"];
  const { json } = await repository.run(
    ...comparing({ models: { a: meddles, b: meddles } }, ...flags).args,
  );

  expect(state()).toEqual(before);
  const seen = readFileSync(report, "utf8");
  expect(seen).toContain(repository.git("rev-parse", `${checkpoint}:answer.txt`));
  const hidden = [
    later,
    `${later}:solution.txt`,
    ...json.trials.flatMap(({ ref }) => [ref, `${ref}:answer.txt`]),
  ];
  for (const name of hidden) expect(seen).not.toContain(repository.git("rev-parse", name));
});

test("instructions are the treatment, and stay out of results, trials and git diff", async () => {
  const repository = taskRepository({ "AGENTS.md": "Guess.\n", ".gitignore": ".env\n" });
  repository.write({
    "variants/careful/AGENTS.md": "Think.\n",
    ".env": "API_TOKEN=correct-horse-battery\n",
  });
  const follows = [
    { run: "git status --porcelain > status.txt" },
    { run: "cat .env" },
    { if: "variants/careful/AGENTS.md", then: [{ exit: 9 }] },
    { if: "AGENTS.md", has: "Think", then: SOLVES, else: MISSES },
  ];
  const flags = [
    "--variant",
    "default",
    "--variant",
    "harness=variants/careful",
    "--copy",
    ".env",
    "--setup",
    "echo built > built.txt",
  ];
  const { json } = await repository.run(
    ...comparing({ models: { only: follows } }, ...flags, ...ONCE).args,
  );

  expect(outcomesOf(json)).toEqual({ baseline: ["failed"], candidate: ["passed"] });
  expect(json.contrasts).toMatchObject([
    { status: "insufficient_evidence", attribution: { axis: "harness" } },
  ]);
  expect(json.checkpoint.completeness.kind).toBe("dirty-state-patch");
  const { ref, changedFiles, artifactDirectory } = json.trials[1];
  expect(changedFiles).toEqual(["answer.txt", "status.txt"]);
  expect(repository.git("show", `${ref}:AGENTS.md`)).toBe("Guess.");
  expect(repository.git("show", `${ref}:status.txt`)).not.toContain("AGENTS.md");
  const trajectory = readFileSync(
    join(repository.store, artifactDirectory, "trajectory.jsonl"),
    "utf8",
  );
  expect(trajectory).toContain("API_TOKEN=");
  expect(trajectory).not.toContain("correct-horse-battery");
});

test("two names for the same instructions move no axis", async () => {
  const repository = taskRepository({ "AGENTS.md": "Guess.\n" });
  const flags = ["--variant", "default", "--variant", "harness=@HEAD", ...ONCE];
  const { json } = await repository.run(...comparing({ models: { only: SOLVES } }, ...flags).args);
  expect(json.contrasts).toMatchObject([
    { status: "descriptive", attribution: { reason: "no-axis-moved" } },
  ]);
});

test("parallel trials overlap, each with a port and a temporary folder of its own", async () => {
  const meeting = folderWith();
  const meets = (own, other) => [
    { write: join(meeting, own), text: "" },
    { until: join(meeting, other) },
  ];
  const { agent, args } = comparing(
    { models: { a: meets("a", "b"), b: meets("b", "a") } },
    "--trials",
    "1",
  );
  const { json } = await taskRepository().run(...args);

  expect(outcomesOf(json)).toEqual({ baseline: ["ungraded"], candidate: ["ungraded"] });
  const [first, second] = promptsOf(agent);
  expect(first.PORT).not.toBe(second.PORT);
  expect(first.TMPDIR).not.toBe(second.TMPDIR);
  expect(JSON.stringify([first, second])).not.toMatch(/baseline|candidate/);
});

test.each([
  ["crashes", [{ exit: 1 }], "infrastructure_error"],
  ["is signed out", [{ error: "Authentication required", code: -32000 }], "infrastructure_error"],
  ["refuses", [{ stop: "refusal" }], "failed"],
  ["runs out of time", [{ wait: 600_000 }], "failed"],
  ["deletes its own .git", [{ run: `node -e "fs.rmSync('.git', { recursive: true })"` }], "passed"],
  [
    "commits",
    [{ run: "git -c user.name=a -c user.email=a@example.invalid commit -am done" }],
    "passed",
  ],
  ["prints garbage", [{ print: "<html>" }], "passed"],
])("a trial whose agent %s keeps its work", async (_, ending, classification) => {
  const repository = taskRepository();
  const { args } = comparing(
    { models: { a: SOLVES, b: [...SOLVES, ...ending] } },
    ...ONCE,
    "--timeout",
    "6",
  );
  const { code, json } = await repository.run(...args);
  expect(code).toBe(0);
  expect(outcomesOf(json)).toEqual({ baseline: ["passed"], candidate: [classification] });
  expect(repository.git("show", `${json.trials[1].ref}:answer.txt`)).toBe("42");
});

test("a model that the agent did not acknowledge gets no prompt", async () => {
  const { agent, args } = comparing(
    { models: { a: SOLVES, b: SOLVES }, ignoresSettings: true },
    ...ONCE,
  );
  const { json } = await taskRepository().run(...args);
  expect(outcomesOf(json)).toEqual({ baseline: ["passed"], candidate: ["infrastructure_error"] });
  expect(promptsOf(agent)).toHaveLength(1);
});

test("doing nothing fails where the checks already pass", async () => {
  const { args } = comparing(
    { models: { a: MISSES, idle: [] } },
    "--trials",
    "1",
    "--check",
    "exit 0",
  );
  const { json, stderr } = await taskRepository().run(...args);
  expect(outcomesOf(json)).toEqual({ baseline: ["passed"], candidate: ["failed"] });
  expect(stderr).toContain("Add a --check that fails");
});

test("a failing setup spends no agent run, and stops the comparison", async () => {
  const flags = ["--setup", "echo no registry && exit 7", "--check", CHECK, "--jobs", "1"];
  const { agent, args } = comparing({ models: { a: SOLVES, b: SOLVES } }, ...flags);
  const { code, json, stderr } = await taskRepository().run(...args);
  expect([code, json.contrasts[0].status, json.trials.length]).toEqual([
    0,
    "infrastructure_error",
    3,
  ]);
  expect(stderr).toMatch(/exit code 7.*no registry/);
  expect(promptsOf(agent)).toEqual([]);
});

test("a run that keeps failing stops the comparison, although the other run works", async () => {
  const { args } = comparing(
    { models: { a: SOLVES, b: [{ exit: 1 }] } },
    "--check",
    CHECK,
    "--trials",
    "10",
    "--jobs",
    "1",
  );
  const repository = taskRepository();
  const { json } = await repository.run(...args);
  expect(outcomesOf(json).candidate).toEqual(Array(3).fill("infrastructure_error"));
  expect((await repository.run("show", "last")).stdout).toContain(
    "3 trials of candidate in a row could not be judged (crash)",
  );
});

test("no trial starts once the cap on cost is reached", async () => {
  const costs = [...SOLVES, { cost: 0.4 }];
  const { args } = comparing({ models: { a: costs, b: costs } }, "--max-cost", "1", "--jobs", "1");
  expect((await taskRepository().run(...args)).json.trials).toHaveLength(3);
});

test("a cap that cannot be kept, for want of any cost, stops the comparison and says so", async () => {
  const { args } = comparing(
    { models: { a: SOLVES, b: SOLVES } },
    "--max-cost",
    "1",
    "--jobs",
    "1",
  );
  const { trials, stop } = (await taskRepository().run(...args)).json;
  expect(trials).toHaveLength(1);
  expect(stop).toMatchObject({ reason: "unpriced", detail: expect.stringContaining("be kept") });
});

test("a request saved with a BOM and CRLF reaches the agent clean, and its digest is of its bytes", async () => {
  const bytes = Buffer.from("\uFEFFFind the answer.\r\nBe brief.\r\n");
  const file = join(folderWith({ "prompt.md": bytes }), "prompt.md");
  const { agent, args } = comparing(
    { models: { a: [], b: [] } },
    "--prompt-file",
    file,
    "--trials",
    "1",
  );
  const { json } = await taskRepository().run(...args);
  expect(promptsOf(agent)[0].prompt).toBe("Find the answer.\nBe brief.");
  expect(json.task.promptHash).toBe(`sha256:${createHash("sha256").update(bytes).digest("hex")}`);
});

test("an earlier trial, as a Reference, is context and never a baseline", async () => {
  const repository = taskRepository();
  const first = await repository.run(
    ...comparing({ models: { a: SOLVES, b: MISSES } }, ...ONCE).args,
  );
  const file = join(repository.store, first.json.trials[0].artifactDirectory, "trajectory.jsonl");
  const { agent, args } = comparing(
    { models: { a: SOLVES, b: MISSES } },
    "--reference",
    file,
    ...ONCE,
  );
  const { json } = await repository.run(...args);

  expect(promptsOf(agent)[0].prompt).toBe("Find the answer.");
  expect(json.observedLanes).toMatchObject([{ laneId: "reference", matched: false }]);
  expect(json.observedLanes[0].missing).toContain("startCheckpointDigest");
  expect(json.contrasts.map(({ status }) => status)).toEqual([
    "insufficient_evidence",
    "descriptive",
  ]);
});

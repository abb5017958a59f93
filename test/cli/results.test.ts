import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { promptsOf } from "../support/agent";
import { forkpoint, startForkpoint } from "../support/cli";
import {
  CHECK,
  comparing,
  MISSES,
  outcomesOf,
  SOLVES,
  taskRepository,
} from "../support/comparison";
import { folderWith } from "../support/repository";

async function finished(models, ...flags) {
  const repository = taskRepository();
  const { agent, args } = comparing({ models }, "--trials", "1", ...flags);
  const { json } = await repository.run(...args);
  const resume = (...more) =>
    repository.run("resume", json.experimentId, "--json", ...more, "--", ...agent.argv);
  return { ...repository, agent, json, resume };
}

test("resume reruns only what was not judged, and the earlier attempt keeps a ref", async () => {
  const flaky = [{ turns: [[...MISSES, { exit: 1 }], SOLVES] }];
  const { agent, json, git, resume, store } = await finished(
    { a: SOLVES, b: flaky },
    "--check",
    CHECK,
  );
  const resumed = await resume();

  expect(outcomesOf(resumed.json)).toEqual({ baseline: ["passed"], candidate: ["passed"] });
  expect(
    promptsOf(agent)
      .map(({ model }) => model)
      .sort(),
  ).toEqual(["a", "b", "b"]);
  expect(git("show", `${resumed.json.trials[1].ref}:answer.txt`)).toBe("42");
  expect(git("show", `refs/forkpoint/attempts/${json.experimentId}/candidate/1-1:answer.txt`)).toBe(
    "41",
  );
  expect(
    readFileSync(join(store, json.trials[1].artifactDirectory, "patch.diff"), "utf8"),
  ).toContain("+41");
});

test("more trials extend an undecided comparison until it is decided", async () => {
  const { agent, json, resume } = await finished({ a: MISSES, b: SOLVES }, "--check", CHECK);
  expect(json.contrasts[0].status).toBe("insufficient_evidence");
  expect((await resume("--trials", "20", "--jobs", "1")).json.contrasts[0].status).toBe("accept");
  expect(promptsOf(agent)).toHaveLength(10);
});

test("resume refuses another agent", async () => {
  const { json, run } = await finished({ a: [], b: [] });
  const { agent } = comparing({ name: "other", models: { a: [], b: [] } });
  const { code, stderr } = await run(
    "resume",
    json.experimentId,
    "--trials",
    "2",
    "--",
    ...agent.argv,
  );
  expect([code, promptsOf(agent)]).toEqual([2, []]);
  expect(stderr).toContain("was started with Scripted agent");
});

test("regrade judges stored results with no agent, and keeps the earlier grade", async () => {
  const { agent, json, run, store } = await finished({ a: MISSES, b: SOLVES }, "--check", CHECK);
  const wants41 = `node -e "process.exit(+(fs.readFileSync('answer.txt') != 41))"`;
  const regraded = await run("regrade", "last", "--check", wants41, "--json");

  expect(outcomesOf(regraded.json)).toEqual({ baseline: ["passed"], candidate: ["failed"] });
  expect(regraded.json.task.graderContractHash).not.toBe(json.task.graderContractHash);
  expect(promptsOf(agent)).toHaveLength(2);
  const logs = readdirSync(join(store, json.trials[0].artifactDirectory)).filter((name) =>
    name.endsWith(".log"),
  );
  expect(logs).toHaveLength(2);
  expect(outcomesOf((await run("regrade", "last", "--check", CHECK, "--json")).json)).toEqual(
    outcomesOf(json),
  );
});

test("a person can judge what no command can, and the result says so", async () => {
  const { run } = await finished({ a: MISSES, b: SOLVES });
  await run("mark", "last", "baseline", "1", "fail", "--note", "Off by one.");
  const marked = await run("mark", "last", "candidate", "1", "pass", "--note", "Right.", "--json");
  expect(outcomesOf(marked.json)).toEqual({ baseline: ["failed"], candidate: ["passed"] });
  expect((await run("show", "last")).stdout).toContain("manual");
  expect((await run("mark", "last", "third", "1", "pass", "--note", "x")).stderr).toContain(
    "baseline, candidate",
  );
});

test("adopt makes a branch or changes the working tree, and delete leaves nothing behind", async () => {
  const { run, git, read, store } = await finished({ a: MISSES, b: SOLVES });
  await run("adopt", "last", "baseline", "1", "--branch", "near-miss");
  expect([git("show", "near-miss:answer.txt"), read("answer.txt")]).toEqual(["41", "0\n"]);
  await run("adopt", "last", "candidate", "1");
  expect(read("answer.txt")).toBe("42\n");

  expect((await run("delete", "last")).code).toBe(0);
  expect(git("for-each-ref", "refs/forkpoint")).toBe("");
  expect(
    ["experiments", "locks", "owners"].flatMap((folder) => readdirSync(join(store, folder))),
  ).toEqual([]);
});

test("an agent's text cannot steer the terminal", async () => {
  const { json, run, store } = await finished({
    a: [{ run: "echo \u001b]0;owned\u0007\u001b[2J" }],
    b: [],
  });
  const { stdout } = await run(
    "trace",
    join(store, json.trials[0].artifactDirectory, "trajectory.jsonl"),
  );
  expect(stdout).toContain("echo");
  expect(stdout).not.toContain("\u001b");
});

test.each(["CI", "FORCE_COLOR"])("piped output has no colour where %s is set", async (name) => {
  const { root } = await finished({ a: SOLVES, b: MISSES });
  const env = { ...process.env, NO_COLOR: undefined, [name]: "true" };
  const { stdout } = await startForkpoint(root, ["show", "last"], env).finished;
  expect(stdout).toContain("baseline");
  expect(stdout).not.toContain("\u001b");
});

test("power needs no repository, and keeps equal variants' wrong verdicts below 5%", async () => {
  const { json } = await forkpoint(
    folderWith(),
    "power",
    "--baseline",
    "0.5",
    "--candidate",
    "0.5",
    "--trials",
    "20",
    "--json",
  );
  expect(json.accept).toBeGreaterThan(0.02);
  expect(json.accept).toBeLessThanOrEqual(0.05);
  expect(json.reject).toBeCloseTo(json.accept);
});

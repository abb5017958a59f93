import { spawnSync } from "node:child_process";
import {
  appendFileSync,
  mkdirSync,
  rmSync,
  statSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { identityOf } from "../../src/platform/process/identity";
import { promptsOf } from "../support/agent";
import { startForkpoint } from "../support/cli";
import { CHECK, comparing, outcomesOf, SOLVES, taskRepository } from "../support/comparison";
import { eventsIn, eventually, surviveKill } from "../support/faults";
import { seeded } from "../support/random";
import { folderWith } from "../support/repository";

const BOTH_PASS = { baseline: ["passed"], candidate: ["passed"] };

/** A comparison whose two agents have done their work, and wait until `release` is called. */
async function midway(repository = taskRepository()) {
  const gate = join(folderWith(), "open");
  const works = [...SOLVES, { until: gate }];
  const { agent, args } = comparing(
    { models: { a: works, b: works } },
    "--check",
    CHECK,
    "--trials",
    "1",
  );
  const host = startForkpoint(repository.root, args);
  const solved = ({ cwd }) => readFileSync(join(cwd, "answer.txt"), "utf8") === "42\n";
  await eventually(() => promptsOf(agent).filter(solved).length === 2);
  const [{ experimentId }] = eventsIn(repository.store);
  const resume = () => repository.run("resume", experimentId, "--json", "--", ...agent.argv);
  return {
    ...repository,
    ...host,
    agent,
    experimentId,
    resume,
    release: () => writeFileSync(gate, ""),
  };
}

test.each([1, 2, 3, 4])("a host killed at a random point loses nothing (seed %i)", async (seed) => {
  await expect(surviveKill(seeded(seed))).resolves.toBeTypeOf("string");
});

test.skipIf(process.platform === "win32")(
  "Ctrl+C saves the work so far, ends the agents, and can be resumed",
  async () => {
    const { child, finished, agent, git, release, resume } = await midway();
    child.kill("SIGINT");
    const { json } = await finished;

    expect(json.state).toBe("cancelled");
    expect(json.trials.map(({ cause }) => cause)).toEqual(["cancelled", "cancelled"]);
    expect(git("show", `${json.trials[0].ref}:answer.txt`)).toBe("42");
    for (const { pid } of promptsOf(agent)) expect(await identityOf(pid)).toBeUndefined();
    release();
    expect(outcomesOf((await resume()).json)).toEqual(BOTH_PASS);
  },
);

test("other processes on the repository do not disturb a running comparison", async () => {
  const repository = taskRepository();
  const first = await midway(repository);
  const second = await midway(repository);

  expect((await repository.run("list", "--json")).json.map(({ state }) => state)).toEqual([
    "running",
    "running",
  ]);
  expect((await first.resume()).stderr).toContain(`in use by process ${first.child.pid}`);
  expect((await repository.run("delete", first.experimentId)).code).toBe(2);
  second.release();
  expect(outcomesOf((await second.finished).json)).toEqual(BOTH_PASS);
  expect((await repository.run("delete", second.experimentId)).code).toBe(0);
  first.release();
  expect(outcomesOf((await first.finished).json)).toEqual(BOTH_PASS);
});

test("a run survives git gc, a stale index.lock and a rewritten branch", async () => {
  const repository = taskRepository();
  repository.write({ "notes.txt": "uncommitted\n", ".git/index.lock": "" });
  const { finished, release, git, write } = await midway(repository);
  write({ ".git/index.lock": null, "notes.txt": null });
  git("commit", "--amend", "--message", "Rewritten");
  git("reflog", "expire", "--expire=now", "--all");
  git("gc", "--prune=now");
  release();

  const { json } = await finished;
  expect(outcomesOf(json)).toEqual(BOTH_PASS);
  expect(git("show", `${json.trials[0].ref}:notes.txt`)).toBe("uncommitted");
});

test("work that cannot be saved stays in its folder, and the user is told where", async () => {
  const { finished, release, root, experimentId, agent, run } = await midway();
  // A file in place of the folder that the result refs need.
  writeFileSync(join(root, ".git/refs/forkpoint/experiments"), "");
  release();
  const { json } = await finished;
  expect(json.trials.map(({ classification }) => classification)).toEqual(
    Array(2).fill("infrastructure_error"),
  );

  const { stdout } = await run("show", experimentId);
  for (const { cwd } of promptsOf(agent)) {
    expect(stdout).toContain(`is still in ${cwd}`);
    expect(readFileSync(join(cwd, "answer.txt"), "utf8")).toBe("42\n");
  }
});

test("a full disk loses no work, and the comparison goes on once there is room", async ({
  skip,
  onTestFinished,
}) => {
  const repository = taskRepository();
  mkdirSync(repository.store);
  const { status } = spawnSync("mount", [
    "-t",
    "tmpfs",
    "-o",
    "size=2m",
    "tmpfs",
    repository.store,
  ]);
  skip(status !== 0, "only root can mount a small disk");
  onTestFinished(() => void spawnSync("umount", ["--lazy", repository.store]));

  const { finished, release, resume, store, git, experimentId } = await midway(repository);
  // The log's last block would still have room for a few events.
  const log = join(store, "experiments", experimentId, "events.jsonl");
  const padding = `{"type":"extended","trials":1,"experimentId":"${experimentId}","at":0}`;
  appendFileSync(log, `${padding.padEnd(2 * 4096 - (statSync(log).size % 4096) - 1)}\n`);
  expect(() => writeFileSync(join(store, "filler"), Buffer.alloc(2 ** 22))).toThrow("ENOSPC");
  release();
  expect(await finished).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no space left"),
  });

  rmSync(join(store, "filler"));
  expect(outcomesOf((await resume()).json)).toEqual(BOTH_PASS);
  expect(git("show", `refs/forkpoint/attempts/${experimentId}/baseline/1-1:answer.txt`)).toBe("42");
});

test("a log that a crash cut off in mid-line opens, and goes on cleanly", async () => {
  const { child, finished, store, experimentId, release, resume } = await midway();
  child.kill("SIGKILL");
  await finished;
  appendFileSync(join(store, "experiments", experimentId, "events.jsonl"), '{"type":"agent-fini');
  release();
  expect(outcomesOf((await resume()).json)).toEqual(BOTH_PASS);
});

test("a damaged or newer log is named, hides no other comparison, and can be deleted", async () => {
  const { run, store } = taskRepository();
  const { args } = comparing({ models: { a: [], b: [] } }, "--trials", "1");
  const ids = [(await run(...args)).json.experimentId, (await run(...args)).json.experimentId];
  const log = join(store, "experiments", ids[0], "events.jsonl");
  writeFileSync(
    log,
    readFileSync(log, "utf8").replace("forkpoint-events.v1", "forkpoint-events.v9"),
  );

  expect((await run("show", ids[0])).stderr).toContain("forkpoint-events.v9. Update Forkpoint");
  expect((await run("list", "--json")).json.map(({ state }) => state)).toEqual([
    "finished",
    "unreadable",
  ]);
  expect((await run("delete", ids[0])).code).toBe(0);
  expect(readdirSync(join(store, "locks"))).toHaveLength(1);
});

test("comparisons open and resume after the repository has moved", async () => {
  const repository = taskRepository();
  const { agent, args } = comparing(
    { models: { a: SOLVES, b: SOLVES } },
    "--trials",
    "1",
    "--check",
    CHECK,
  );
  await repository.run(...args);
  const moved = join(folderWith(), "moved");
  renameSync(repository.root, moved);
  const { json } = await startForkpoint(moved, [
    "resume",
    "last",
    "--trials",
    "2",
    "--json",
    "--",
    ...agent.argv,
  ]).finished;
  expect(json.trials.map(({ classification }) => classification)).toEqual(Array(4).fill("passed"));
  expect(existsSync(repository.root)).toBe(false);
});

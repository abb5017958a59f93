// Kills the host in the middle of a comparison, and checks what the next start makes of it.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { identityOf } from "../../src/platform/process/identity";
import { promptsOf } from "./agent";
import { startForkpoint } from "./cli";
import { CHECK, comparing, outcomesOf, SOLVES, taskRepository } from "./comparison";
import { folderWith } from "./repository";

export async function eventually(holds: () => unknown, what = String(holds)) {
  for (const deadline = Date.now() + 60_000; !(await holds()); await pause(5)) {
    assert.ok(Date.now() < deadline, `Waited in vain for ${what}`);
  }
}

/** The whole lines of the newest comparison's log, as written. */
export function eventsIn(store: string) {
  const folder = join(store, "experiments");
  const [id] = existsSync(folder) ? readdirSync(folder).sort().reverse() : [];
  const lines = id ? readFileSync(join(folder, id, "events.jsonl"), "utf8").split("\n") : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** The events of an undisturbed run of the comparison below. */
const EVENTS = 4 + 4 * 6;

/** `random` picks the moment: after some event of the log, and a few milliseconds more. */
export async function surviveKill(random: () => number) {
  const repository = taskRepository();
  const env = { ...process.env, TMPDIR: folderWith() };
  const run = (...args: string[]) => startForkpoint(repository.root, args, env);
  const works = [...SOLVES, { wait: 80 }];
  const { agent, args } = comparing(
    { models: { a: works, b: works } },
    "--check",
    CHECK,
    "--trials",
    "2",
    "--jobs",
    "2",
  );

  const host = run(...args);
  const moment = 1 + Math.floor(random() * (EVENTS - 1));
  await eventually(() => eventsIn(repository.store).length >= moment);
  await pause(random() * 60);
  host.child.kill("SIGKILL");
  await host.finished;
  for (const { pid } of promptsOf(agent))
    await eventually(async () => !(await identityOf(pid)), "an agent to end");

  const before = eventsIn(repository.store);
  const ofType = (type: string) => before.filter((event) => event.type === type);
  const { experimentId } = before[0];
  const solvedOnDisk = ofType("workspace-ready").filter(({ root }) => {
    const answer = join(root, "answer.txt");
    return existsSync(answer) && readFileSync(answer, "utf8") === "42\n";
  });
  const prompted = promptsOf(agent).length;

  const [{ state }] = (await run("list", "--json").finished).json;
  assert.ok(["locked", "interrupted", "finished"].includes(state), state);
  for (const { runId } of [...solvedOnDisk, ...ofType("agent-finished")]) {
    const { laneId, trial } = ofType("trial-started").find((event) => event.runId === runId);
    const ref = `refs/forkpoint/experiments/${experimentId}/${laneId}/${trial}`;
    assert.equal(repository.git("show", `${ref}:answer.txt`), "42");
  }
  assert.deepEqual(eventsIn(repository.store).slice(0, before.length), before);

  const { json, stderr } = await run("resume", experimentId, "--json", "--", ...agent.argv)
    .finished;
  assert.deepEqual(
    json && outcomesOf(json),
    { baseline: ["passed", "passed"], candidate: ["passed", "passed"] },
    stderr,
  );
  assert.equal(promptsOf(agent).length - prompted, 4 - ofType("agent-finished").length);
  assert.deepEqual(readdirSync(env.TMPDIR), []);
  assert.deepEqual(
    readdirSync(join(repository.store, "owners")).filter((name) => name.endsWith(".json")),
    [],
  );
  assert.equal(repository.git("status", "--porcelain"), "");
  repository.git("fsck", "--no-dangling");
  return before.at(-1).type;
}

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { identityOf } from "../../src/platform/process/identity";
import { traceOf } from "../agent/session";
import { folderWith } from "../support/repository";
import { REAL_AGENTS, type RealAgent } from "./agents";
import { TOKENS } from "./model/exchange";
import { BUG, buggyRepository, CHECK, FIX, following, KEY, stage, trajectoryOf } from "./stage";

const PATIENTLY = { timeout: 120_000, interval: 100 };
const RULES = ["RULE-OF-THE-REPOSITORY", "RULE-OF-THE-CANDIDATE"];

/** The first model leaves the bug in, and the second fixes it. */
function twoModels({ models, tools }: RealAgent) {
  const story = (line: string) =>
    following(
      tools.read("sum.js"),
      tools.search("sum"),
      tools.run(CHECK),
      tools.replace("sum.js", BUG, line),
    );
  return (asked) => story(asked.model === models[0][1] ? `${BUG} // Looks fine.` : FIX)(asked);
}

describe.each(Object.values(REAL_AGENTS))("$id", (agent) => {
  const [[first, firstServed], [second, secondServed]] = agent.models;

  test("runs each variant with its own model and instructions, and is graded", async () => {
    // opencode rewrites its settings when it starts, which is not its work.
    const settings = { ".opencode/opencode.json": '{"share":"disabled"}\n' };
    const { root } = buggyRepository({ ...settings, [agent.instructionFile]: RULES[0] });
    const harness = folderWith({ [agent.instructionFile]: RULES[1] });
    const { compare, requests } = await stage(agent, twoModels(agent));
    const { trials } = await compare(
      root,
      `model=${first}`,
      `model=${second},harness=${harness}`,
    ).result();

    const received = requests.map(
      ({ model, body }) => `${model} ${RULES.filter((rule) => body.includes(rule))}`,
    );
    expect(new Set(received)).toEqual(
      new Set([`${firstServed} ${RULES[0]}`, `${secondServed} ${RULES[1]}`]),
    );
    expect(trials).toMatchObject([
      { classification: "failed", changedFiles: ["sum.js"] },
      { classification: "passed", changedFiles: ["sum.js"] },
    ]);
    const { calls } = traceOf(trajectoryOf(root, trials[1]));
    expect(calls.map(({ kind, resource, status }) => [kind, resource, status])).toEqual([
      ["read", "sum.js", "completed"],
      ["search", "sum", "completed"],
      // Gemini's frames do not tell that it failed.
      ["execute", CHECK, agent.id === "gemini" ? "completed" : "failed"],
      ["edit", "sum.js", "completed"],
    ]);
    expect(trials[1].metrics.totalTokens).toBe(
      agent.id === "opencode" ? undefined : 5 * TOKENS.total,
    );
  });

  test("is not judged on a rate limit in mid-turn, and its key is not stored", async () => {
    const { root } = buggyRepository();
    const printKey = agent.tools.run(`node -p "'${KEY.slice(0, 9)}' + '${KEY.slice(9)}'"`);
    const { compare } = await stage(agent, following(printKey, 429));
    const { trials, contrasts } = await compare(root, `model=${first}`, `model=${second}`).result();

    const unjudged = { classification: "infrastructure_error", cause: "rate limit" };
    expect(trials).toMatchObject([unjudged, unjudged]);
    expect(contrasts[0].status).toBe("infrastructure_error");
    const events = trajectoryOf(root, trials[0]);
    expect(events.find(({ type }) => type === "tool-call-result").content).toContain("[redacted]");
    expect(JSON.stringify(events)).not.toContain(KEY);
  });

  test.each(["SIGINT", "SIGKILL"] as const)(
    "leaves no command running after %s",
    async (signal) => {
      const { root } = buggyRepository();
      const pids = join(folderWith(), "pids");
      const linger = `node -e "fs.appendFileSync('${pids}', process.pid + ' '); setTimeout(() => {}, 200000)"`;
      const { compare } = await stage(agent, following(agent.tools.run(linger)));
      const { child, finished, result } = compare(root, `model=${first}`, `model=${second}`);
      const started = () => (existsSync(pids) ? readFileSync(pids, "utf8").trim().split(" ") : []);
      await vi.waitUntil(() => started().length === 2, PATIENTLY);
      const alive = async () =>
        (await Promise.all(started().map(Number).map(identityOf))).filter(Boolean);
      expect(await alive()).toHaveLength(2);

      child.kill(signal);
      await finished;
      if (signal === "SIGKILL") return expect.poll(alive, PATIENTLY).toEqual([]);
      expect(await alive()).toEqual([]);
      expect((await result()).trials).toMatchObject([
        { cause: "cancelled" },
        { cause: "cancelled" },
      ]);
    },
  );
});

test("Codex compares two models on a dirty repository, in sessions of their own", async () => {
  const { codex } = REAL_AGENTS;
  const repository = buggyRepository();
  repository.write({ "staged.md": "Staged.\n" });
  repository.git("add", "staged.md");
  repository.write({ "sum.js": `// An edit of mine.\n${BUG}\n`, "untracked.md": "Untracked.\n" });
  const status = repository.git("status", "--porcelain");
  const { compare } = await stage(codex, twoModels(codex));
  const variants = codex.models.map(([model]) => `model=${model}`);
  const { checkpoint, contrasts, trials } = await compare(repository.root, ...variants).result();

  expect(checkpoint.completeness.changedPaths).toEqual(["staged.md", "sum.js", "untracked.md"]);
  expect(contrasts[0].attribution).toMatchObject({ mode: "attributable", axis: "model" });
  expect(trials.map(({ grade }) => grade.passed)).toEqual([false, true]);
  const prompts = trials.map((trial) =>
    trajectoryOf(repository.root, trial).find(({ method }) => method === "session/prompt"),
  );
  expect(new Set(prompts.map(({ sessionId }) => sessionId)).size).toBe(2);
  expect(repository.git("show", `${trials[1].ref}:sum.js`)).toBe(`// An edit of mine.\n${FIX}`);
  expect(repository.git("status", "--porcelain")).toBe(status);
});

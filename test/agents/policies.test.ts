import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { choosing } from "../agent/session";
import { REAL_AGENTS } from "./agents";
import { TOKENS } from "./model/exchange";
import { BUG, buggyRepository, CHECK, FIX, following, stage } from "./stage";

const STRAY = "node --eval \"require('fs').writeFileSync('stray', '')\"";

describe.each(Object.values(REAL_AGENTS))("$id", (agent) => {
  const { read, replace, run } = agent.tools;
  const model = following(read("sum.js"), replace("sum.js", BUG, FIX), run(CHECK), run(STRAY));
  // Codex asks only about what its sandbox would stop, as the advice before a run says.
  const commands = (...all: string[]) => (agent.id === "codex" ? [] : all);

  test.each([
    ["ask", ["sum.js", ...commands(CHECK, STRAY)]],
    ["edits", commands(STRAY)],
    ["all", []],
  ] as const)("under %s a person is asked about %j", async (permissions, subjects) => {
    const repository = buggyRepository();
    const { session } = await stage(agent, model);
    const { report, asked } = await session(repository.root, {
      permissions,
      allowedCommands: [CHECK],
    });

    expect(report.ending).toEqual({ reason: "completed" });
    expect(asked.map(({ subject }) => subject)).toEqual(subjects);
    expect(repository.read("sum.js")).toBe(`${FIX}\n`);
    // Codex's read-only sandbox stops the write.
    const isStopped = agent.id === "codex" && permissions === "ask";
    expect(existsSync(join(repository.root, "stray"))).toBe(!isStopped);
  });

  test("a rejected edit is not made, and a turn that ends there says so", async () => {
    const repository = buggyRepository();
    const { session } = await stage(agent, following(read("sum.js"), replace("sum.js", BUG, FIX)));
    const decide = choosing("reject_once");
    const { report } = await session(repository.root, { permissions: "ask", decide });

    expect(repository.read("sum.js")).toBe(`${BUG}\n`);
    const goesOn = ["claude", "gemini"].includes(agent.id);
    expect(report.ending.reason).toBe(goesOn ? "completed" : "permission-rejected");
  });
});

describe("opencode under a policy that asks", () => {
  const { opencode } = REAL_AGENTS;
  const { read, replace } = opencode.tools;

  test("has no subagents, whose requests would never arrive, and its plan mode edits nothing", async () => {
    const repository = buggyRepository();
    const model = following(read("sum.js"), replace("sum.js", BUG, FIX));
    const { session, requests } = await stage(opencode, model);
    const { calls } = await session(repository.root, {
      permissions: "edits",
      options: { mode: "plan" },
    });

    expect(requests[0].tools).not.toContain("task");
    expect(calls.map(({ status }) => status)).toEqual(["completed", "failed"]);
    expect(repository.read("sum.js")).toBe(`${BUG}\n`);
  });
});

test("a subagent of Claude Code asks too, and its tokens are counted", async () => {
  const { claude } = REAL_AGENTS;
  const input = { description: "Check", prompt: "Run the check.", run_in_background: false };
  const [main, subagent] = [
    following({ name: "Agent", input }),
    following(claude.tools.run(CHECK)),
  ];
  const { session, requests } = await stage(claude, (asked) =>
    (asked.body.includes("Make sum add.") ? main : subagent)(asked),
  );
  const { report, asked } = await session(buggyRepository().root, { permissions: "edits" });

  expect(asked.map(({ subject }) => subject)).toEqual([CHECK]);
  expect(requests).toHaveLength(4);
  expect(report.metrics.totalTokens).toBeGreaterThanOrEqual(4 * TOKENS.total);
});

import { beforeAll, describe, expect, test } from "vitest";
import { adviceFor } from "../../src/agent/advice";
import { probeAgent } from "../../src/agent/probe";
import { quirksOf } from "../../src/agent/quirks";
import { AGENTS, openingOf, replaying } from "./replay";

const offers = { unknown: { name: "newcomer", title: "Newcomer", options: [] } };
beforeAll(async () => {
  for (const agent of AGENTS) offers[agent] = await probeAgent(replaying(openingOf(agent)));
});

function advice(agent: string, candidate: object, permissions = "all", files?: string[]) {
  const delivered = { written: [], removed: [], skills: [] };
  const baseline = { origin: "execute", revisionId: "a", delivered, options: {} };
  const lanes = [baseline, { ...baseline, ...candidate }];
  return adviceFor(offers[agent], { lanes, permissions }, files);
}

const writing = (...written: string[]) => ({
  revisionId: "b",
  delivered: { written, removed: [] },
});
const matching = (...patterns: RegExp[]) =>
  patterns.map((pattern) => expect.stringMatching(pattern));

test.each([
  ["codex", { model: "gpt-6.2-sol", options: { reasoning_effort: "high" } }, [], []],
  [
    "gemini",
    { model: "gemini-9" },
    [/does not offer the model "gemini-9". Choose from: auto, /],
    [],
  ],
  [
    "gemini",
    { options: { effort: "high" } },
    [/the option "effort". Choose from: model, mode\./],
    [],
  ],
  ["unknown", { model: "large" }, [/Newcomer does not offer the option "model". Leave it out/], []],
  ["claude", { options: { effort: "huge" } }, [/does not offer the effort "huge"/], []],
  ["claude", { model: "claude-sonnet-4-5" }, [], [/does not list the model/]],
  ["codex", { model: "gpt-5.5", options: { reasoning_effort: "none" } }, [], [/does not list/]],
])("%s with %j", (agent, lane, problems, warnings) => {
  expect(advice(agent, lane)).toEqual({
    problems: matching(...problems),
    warnings: matching(...warnings),
  });
});

describe("a varied instruction file", () => {
  test.each([
    ["gemini", ["AGENTS.md"], [], /Gemini CLI does not read AGENTS\.md .* It reads GEMINI\.md/],
    ["codex", ["pkg/CLAUDE.md"], [], /does not read CLAUDE\.md/],
    [
      "codex",
      [".claude/skills/a/SKILL.md", ".claude/skills/b/SKILL.md"],
      [],
      /does not read \.claude\//,
    ],
    ["claude", ["AGENTS.md"], ["CLAUDE.md"], /reads AGENTS\.md only where there is no CLAUDE\.md/],
    [
      "opencode",
      ["CLAUDE.md", "AGENTS.md"],
      [],
      /reads CLAUDE\.md only where there is no AGENTS\.md/,
    ],
  ])("that %s would not read is warned of: %j", (agent, written, files, warning) => {
    expect(advice(agent, writing(...written), "all", files).warnings).toEqual(matching(warning));
  });

  test.each([
    ["gemini", "GEMINI.md"],
    ["claude", "AGENTS.md"],
    ["opencode", ".claude/skills/a/SKILL.md"],
    ["codex", "docs/style.md"],
    ["unknown", "AGENTS.md"],
  ])("under %s draws no warning: %s", (agent, path) => {
    expect(advice(agent, writing(path), "all", []).warnings).toEqual([]);
  });
});

test.each([
  ["claude", {}, []],
  ["claude", { mode: "auto" }, [/in the mode "auto" it may not ask/]],
  ["codex", {}, [/Codex runs commands that stay inside its own sandbox without asking/]],
  ["unknown", {}, [/no mode is known that makes it ask/]],
])("the gaps of an asking policy under %s with %j are named", (agent, options, warnings) => {
  expect(advice(agent, { options }, "ask").warnings).toEqual(matching(...warnings));
});

test.each([
  ["OpenCode", ".opencode/.gitignore", undefined, "node_modules", true],
  ["OpenCode", ".opencode/.gitignore", "a", "b", false],
  ["OpenCode", ".opencode/opencode.json", '{"a":1}', '{\n  "$schema": "x","a":1}', true],
  ["OpenCode", "opencode.json", '{"a":1}', '{"$schema":"x","a":2}', false],
  ["OpenCode", "opencode.jsonc", '{"a":1}', '{"a":1} // Why.', false],
  ["OpenCode", "opencode.json", "{}", undefined, false],
  ["OpenCode", ".opencode/agent/review.md", undefined, "Review.", false],
  ["@agentclientprotocol/claude-agent-acp", ".claude/settings.local.json", undefined, "{}", true],
])(
  "under %s, %s going from %j to %j is the program's doing: %s",
  (name, path, before, after, is) => {
    const bytes = (text?: string) => (text === undefined ? undefined : Buffer.from(text));
    expect(quirksOf(name).isByproduct(path, bytes(before), bytes(after))).toBe(is);
  },
);

import { expect, test } from "vitest";
import { align } from "../../src/trace/align";
import { firstDivergence } from "../../src/trace/phases";
import { skillUsesOf } from "../../src/trace/skills";
import { filtered, lineFinder, linesOf } from "../../webview/workbench/trace/lines";
import { callsOf } from "../trace/calls";

const said = (text: string, before: number) => ({
  role: "agent",
  channel: "text",
  text,
  before,
  turn: 1,
});
const left = {
  calls: callsOf("Read a.js", "Edit a.js one", "Bash npm test!"),
  messages: [said("Looking", 0), said("Giving up", 3)],
};
const right = {
  calls: callsOf("Read a.js", "Bash npm run lint", "Edit a.js two", "Bash npm test"),
  messages: [said("Reading", 0), said("Found it", 2)],
};
const traces = { left, right };
const alignedUpTo = (count?: number) => {
  const [ours, theirs] = [left.calls.slice(0, count), right.calls.slice(0, count)];
  return { left: ours, right: theirs, pairs: align(ours, theirs) };
};
const lines = linesOf(traces, alignedUpTo(), firstDivergence(left.calls, right.calls));
const drawn = (some) =>
  some.map((line) => `${line.relation ?? line.type} ${line.left ?? "-"} ${line.right ?? "-"}`);

test("messages lie before the call that followed them, and the parting before its first call", () => {
  expect(drawn(lines)).toEqual([
    "message 0 0",
    "exact 0 0",
    "divergence - -",
    "none - 1",
    "message - 1",
    "same-resource 1 2",
    "exact 2 3",
    "message 1 -",
  ]);
});

test("calls that are not aligned yet show side by side, with no relation", () => {
  const calls = linesOf(traces, alignedUpTo(1)).filter(({ type }) => type === "call");
  expect(drawn(calls)).toEqual(["exact 0 0", "call 1 1", "call 2 2", "call - 3"]);
});

test.each([
  [{ diffOnly: true }, ["none - 1", "same-resource 1 2", "exact 2 3"]],
  [{ filter: "EDIT a.js" }, ["same-resource 1 2"]],
  [{ filter: "found" }, ["message - 1"]],
  [{ turn: 2 }, []],
])("%o leaves the lines that either side matches", (view, expected) => {
  const all = { filter: "", diffOnly: false, turn: 0 };
  expect(drawn(filtered(lines, traces, { ...all, ...view }))).toEqual(expected);
});

test("a selection is found by whichever of its traces is still shown", () => {
  const selection = { type: "call", indexByTrace: { a: 1, b: 2 } };
  expect(lineFinder(lines, { left: "a", right: "other" })(selection)).toBe(5);
  expect(lineFinder(lines, { left: "other", right: "b" })(selection)).toBe(5);
  expect(lineFinder(lines, { left: "c", right: "d" })(selection)).toBeUndefined();
});

test("a skill is touched by naming a file in its folder, or by loading it", () => {
  const files = ["AGENTS.md", "skills/pdf/SKILL.md", "skills/sql/SKILL.md", "skills/css/SKILL.md"];
  const calls = [
    ...callsOf("Read skills/pdf/SKILL.md", "Bash python skills/pdf/split.py", "Grep css"),
    { tool: "Skill", resource: "sql" },
  ];
  expect(skillUsesOf(files, calls)).toEqual([
    { name: "pdf", calls: 2 },
    { name: "sql", calls: 1 },
    { name: "css", calls: 0 },
  ]);
});

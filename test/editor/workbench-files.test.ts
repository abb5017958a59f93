// The Workbench on files alone, in a window with no repository and no agent.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { folderWith } from "../support/repository";
import { openEditor, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { workbenchOf } from "./rig/workbench";

const recording = (name: string) =>
  readFileSync(join(import.meta.dirname, "../history/fixtures", name), "utf8");

function twoTurns(second: string) {
  const turn = (text: string, toolCallId: string, file_path: string) => [
    { type: "user", sessionId: "s", message: { role: "user", content: text } },
    {
      type: "assistant",
      sessionId: "s",
      message: {
        role: "assistant",
        content: [{ type: "tool_use", id: toolCallId, name: "Read", input: { file_path } }],
      },
    },
  ];
  const records = [...turn("Look around", "a", "one.js"), ...turn("Go on", "b", second)];
  return records.map((record) => JSON.stringify(record)).join("\n");
}

/** No trial passes, yet the file says `accept`, and claims a pass that its trials lack. */
function frozenResult() {
  const totals = { trials: 5, completedTrials: 5, infrastructureErrors: 0, passRate: 0 };
  const trialsOf = (variant: string, score: number) =>
    [1, 2, 3, 4, 5].map((trial) => {
      const checks = [{ id: "links", passed: false, hard: true, weight: 1, detail: "Broken." }];
      const grade = { passed: false, score, checks };
      return { variant, trial, classification: "failed", changedFiles: ["README.md"], grade };
    });
  return JSON.stringify({
    schemaVersion: "harness-compare-result.v1",
    status: "accept",
    reason: "Candidate won <b>on score</b>.",
    baseline: { ...totals, passedTrials: 0, meanScore: 0 },
    candidate: { ...totals, passedTrials: 1, meanScore: 35 },
    trials: [...trialsOf("baseline", 0), ...trialsOf("candidate", 35)],
  });
}

const folder = folderWith({
  "claude.jsonl": `${recording("claude.jsonl")}{"type":"assistant","mess`,
  "codex.jsonl": recording("codex.jsonl"),
  "first.jsonl": twoTurns("two.js"),
  "second.jsonl": twoTurns("three.js"),
  "notes.txt": "Hello\n",
  "result.json": frozenResult(),
});

let editor: Editor;
let workbench: ReturnType<typeof workbenchOf>;

async function chooseFile(title: string, name: string) {
  await editor.page.locator(".quick-input-widget", { hasText: title }).waitFor();
  await editor.pick(name);
}

async function compareSessions(first: string, second: string) {
  await editor.command("Compare: Compare Two Sessions");
  await chooseFile("First session", first);
  await chooseFile("Second session", second);
}

beforeAll(async () => {
  editor = await openEditor({ folder });
  workbench = workbenchOf(editor);
});
afterEach(() => expect(editor.errors.splice(0)).toEqual([]));
afterAll(() => editor.close());

test("a file that is no session gets a message, and no tab", async () => {
  await compareSessions("notes.txt", "codex.jsonl");
  await editor.notification(/notes\.txt is no.* session/).waitFor();
  expect(await editor.tab(/notes/).count()).toBe(0);
  // VS Code logs every error that it shows.
  expect(editor.errors.splice(0)).toEqual([expect.stringContaining("notes.txt")]);
  await editor.command("Notifications: Clear All Notifications");
});

test("two agents' sessions are aligned, with skipped lines reported", async () => {
  await compareSessions("claude.jsonl", "codex.jsonl");
  await shown(workbench.section("Sessions")).toMatch(
    /claude\.jsonl\s+1 line skipped[^]*0 lines skipped/,
  );
  await shown(workbench.list).toMatch(/exact|same resource/);
  await workbench.call("left", "Edit").click();
  await editor.tab("an edit by claude.jsonl").waitFor();
  await workbench.closeBeside();
  await editor.screenshot("workbench-sessions");
  expect(await editor.violations()).toEqual([]);
});

test("a turn is chosen in both sessions at once, also after a reload", async () => {
  await compareSessions("first.jsonl", "second.jsonl");
  await editor.tab("first.jsonl ↔ second.jsonl").waitFor();
  await editor.panel.getByRole("combobox", { name: "Turn" }).click();
  await editor.panel.getByRole("option", { name: "Turn 2", exact: true }).click();
  const onlyTheSecondTurn = async () => {
    await shown(workbench.callRows).toMatch(/two\.js[^]*same tool[^]*three\.js/);
    expect(await workbench.callRows.count()).toBe(1);
  };
  await onlyTheSecondTurn();
  await editor.reload();
  await onlyTheSecondTurn();
});

test("a frozen result shows its verdict as recorded, beside ours, and that it was edited", async () => {
  await editor.command("Compare: Open Results");
  await chooseFile("Result file", "result.json");
  const verdicts = editor.panel.locator(".verdict");
  await shown(verdicts.nth(0)).toMatch(/Accept\s+as recorded\s+Candidate won <b>on score<\/b>/);
  await shown(verdicts.nth(1)).toMatch(/Not enough evidence[^]*Both always failed/);
  await shown(editor.panel.locator(".notice")).toContain("candidate.passedTrials is 1");
  await editor.screenshot("workbench-results");
  expect(await editor.violations()).toEqual([]);
});

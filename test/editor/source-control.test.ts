import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { builderOf } from "./rig/builder";
import { openEditor, THEMES, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { compareFromCli, REQUEST, sampleAgent, sampleRepository, sumWith } from "./rig/sample";

const repository = sampleRepository();
const { argv } = sampleAgent();
const { root, git, read, write } = repository;
let editor: Editor;

/** VS Code's git extension logs these for any conflict outside a merge, such as a stash's. */
const NO_MERGE_OPEN =
  /extensions\/git\/|\[vscode\.git]|MERGE_HEAD|An unknown error occurred\. Please consult the log for more details\. \(/;

beforeAll(async () => {
  editor = await openEditor({ folder: root, agent: argv });
  await editor.showComparisons();
});
afterEach(async () => {
  await editor.command("Notifications: Clear All Notifications");
  expect(editor.errors.splice(0).filter((line) => !NO_MERGE_OPEN.test(line))).toEqual([]);
});
afterAll(() => editor.close());

test("an empty view welcomes, and then notices a comparison that the CLI made", async () => {
  await shown(editor.comparisons).toContain("No agent yet?");
  await editor.screenshot("comparisons-empty");
  write({ "notes.txt": "Mine.\n" });
  await compareFromCli(root, argv, "--trials", "2");
  await editor.row(`${REQUEST}, Not enough evidence`).click();

  await editor.row("Baseline, small · 0 of 2 passed").waitFor();
  await editor.row("Baseline trial 2, failed · 1 file").waitFor();
  await editor.row("Candidate trial 1, passed · 2 files").click();
  await editor.row("docs/sum.md, added").waitFor();
});

test("a file opens its diff, and two trials open against each other", async () => {
  await editor.row("sum.js, modified").click();
  await shown(editor.page.locator(".monaco-diff-editor .editor.modified")).toMatch(/a\s\+\sb/);
  for (const theme of Object.keys(THEMES).reverse()) {
    await editor.useTheme(theme);
    await editor.screenshot(`comparisons-${theme}`);
  }
  await editor.rowAction("Baseline trial 1", "Compare Two Trials");
  await editor.pick("Candidate trial 1");
  await shown(editor.page.locator(".multiDiffEntry")).toMatch(/a\s\*\sb[^]*a\s\+\sb/);
});

test("chosen files are applied, and no others", async () => {
  await editor.rowAction("sum.js, modified", "Apply to Working Tree");
  await expect.poll(() => read("sum.js")).toBe(sumWith("+"));
  expect(existsSync(join(root, "docs"))).toBe(false);
  await editor.command("Notifications: Clear All Notifications");
  write({ "sum.js": sumWith("-") });

  await editor.rowAction("Candidate trial 1", "Apply Chosen Files to Working Tree");
  await editor.pick("docs/sum.md");
  await editor.page.getByRole("button", { name: "OK" }).click();
  await editor.notification("Applied 1 file from Candidate trial 1").waitFor();
  expect(read("docs/sum.md")).toBe("It adds.\n");
  expect(read("sum.js")).toBe(sumWith("-"));
});

test("applying merges with staged and unsaved edits", async () => {
  write({ "sum.js": sumWith("-", "Staged.") });
  git("add", "sum.js");
  await editor.openFile("sum.js");
  await editor.page.keyboard.type("1;");
  await editor.rowAction("Candidate trial 1", "Apply to Working Tree");
  await editor.dialog.getByRole("button", { name: "Save and Apply" }).click();
  await expect.poll(() => read("sum.js")).toBe(`1;${sumWith("+", "Staged.")}`);
  expect(`${git("show", ":sum.js")}\n`).toBe(sumWith("-", "Staged."));
});

test("a conflict is left for the merge editor", async () => {
  git("add", "sum.js");
  await editor.rowAction("Baseline trial 1", "Apply to Working Tree");
  await editor
    .notification("conflicts with your own changes in sum.js")
    .getByRole("button", { name: /Merge Editor/ })
    .click();
  await shown(editor.page.locator(".merge-editor")).toMatch(/a\s\*\sb/);
  await editor.screenshot("comparisons-conflict");
  expect(read("sum.js")).toMatch(/<{7}[^]*a \+ b[^]*a \* b[^]*>{7}/);
});

test.each([
  ["Only the trial's work", "work-only", ["docs/sum.md", "sum.js"]],
  ["Also my uncommitted work", "with-mine", ["docs/sum.md", "notes.txt", "sum.js"]],
])("a branch holds what was agreed: %s", async (choice, name, files) => {
  await editor.command("Compare: Create Branch from Trial");
  await editor.pick(REQUEST);
  await editor.pick("Candidate trial 2");
  await editor.answer("The new branch's name", name);
  await editor.pick(choice);
  await editor.notification(`Created the branch ${name}`).waitFor();
  expect(git("diff", "--name-only", "main", name).split("\n")).toEqual(files);
  expect(git("branch", "--show-current")).toBe("main");
});

test("more trials decide the comparison", async () => {
  await editor.rowAction(REQUEST, "Run More Trials");
  await editor.pick("5 trials in all");
  await editor.row(`${REQUEST}, Accept`).waitFor();
  await editor.row("Candidate, large · 5 of 5 passed").waitFor();
});

test("regrading judges the stored results by new checks", async () => {
  await editor.rowAction(REQUEST, "Regrade");
  await editor.pick("node check.js");
  await editor.answer("exits with 0", `node -e "process.exit(require('./sum').sum(2, 3) - 6)"`);
  await editor.screenshot("regrade");
  await editor.pick("Regrade the stored results");
  await editor.row(`${REQUEST}, Reject`).waitFor();
});

test("a mark by hand is labelled as manual", async () => {
  await editor.rowAction("Baseline trial 2", "Mark Trial as Passed or Failed");
  await editor.pick("Failed");
  await editor.answer("Why?", "It multiplies.");
  await editor.row("Baseline trial 2, failed (manual)").waitFor();
});

test("running again starts from the comparison's own draft", async () => {
  await editor.rowAction(REQUEST, "Run Again with Changes");
  const builder = builderOf(editor);
  await builder.ready();
  expect(await builder.field("Request").inputValue()).toBe(REQUEST);
  expect(await builder.chosen("Candidate model")).toBe("large");
});

test("deleting asks first, then removes the refs and keeps the branches", async () => {
  await editor.rowAction(REQUEST, "Delete Comparison");
  await editor.dialog.getByRole("button", { name: "Cancel" }).click();
  expect(git("for-each-ref", "refs/forkpoint")).not.toBe("");

  await editor.rowAction(REQUEST, "Delete Comparison");
  await editor.dialog.getByRole("button", { name: "Delete" }).click();
  await shown(editor.comparisons).toContain("No agent yet?");
  await expect.poll(() => git("for-each-ref", "refs/forkpoint")).toBe("");
  expect(git("branch", "--list", "work-only")).toContain("work-only");
});

test("older comparisons wait behind one row, and a damaged one can be deleted", async () => {
  const logOf = (index: number) => `.git/forkpoint/experiments/c${100 + index}/events.jsonl`;
  write(Object.fromEntries(Array.from({ length: 12 }, (_, index) => [logOf(index), "{\n"])));
  await editor.row("c111").waitFor();
  await editor.rowAction("c111", "Delete Comparison");
  await editor.dialog.getByRole("button", { name: "Delete" }).click();
  await expect.poll(() => existsSync(join(root, logOf(11)))).toBe(false);
  await shown(editor.row("Show Older")).toContain("1 more");
  await editor.row("Show Older").click();
  await editor.row("c100").waitFor();
});

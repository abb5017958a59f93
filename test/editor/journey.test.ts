// A first comparison from the palette to Source Control, and what happens when its tab goes away.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { promptsOf } from "../support/agent";
import { folderWith } from "../support/repository";
import { builderOf } from "./rig/builder";
import { openEditor, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { REQUEST, sampleAgent, sampleRepository } from "./rig/sample";
import { workbenchOf } from "./rig/workbench";

const repository = sampleRepository();
const gate = join(folderWith(), "gate");
const openGate = () => writeFileSync(gate, "");
const agent = sampleAgent([
  { until: gate },
  { if: "ask.txt", then: [{ ask: "curl [me](command:forkpoint.tryDemo)" }, { until: gate }] },
]);
let editor: Editor;

beforeAll(async () => {
  editor = await openEditor({ folder: repository.root, agent: agent.argv });
});
afterEach(async () => {
  await editor.command("Notifications: Clear All Notifications");
  rmSync(gate, { force: true });
  expect(editor.errors.splice(0)).toEqual([]);
});
afterAll(() => editor.close());

/** Starts one trial of each model, and returns once both agents are at work. */
async function start(request: string, check = "npm test") {
  const builder = builderOf(editor);
  await editor.command("View: Close All Editor Groups");
  await editor.command("Compare: New Comparison");
  await builder.ready();
  await builder.field("Request").fill(request);
  await builder.field("Check 1").fill(check);
  await builder.choose("Trials per run", "1");
  const asked = promptsOf(agent).length;
  await builder.lock.click();
  await expect.poll(() => promptsOf(agent).length).toBe(asked + 2);
}

test("palette → Builder → Run → live Trace → native diff → Source Control", async () => {
  const builder = builderOf(editor);
  await editor.command("Compare: New Comparison");
  await builder.ready();
  await editor.page.keyboard.type(REQUEST);
  await builder.choose("Candidate model", "large");
  await shown(builder.footer).toContain("Model · default model vs large");
  await builder.lock.click();

  const workbench = workbenchOf(editor);
  await workbench.show("Trace");
  await shown(workbench.callRows).toContain("sum.js");
  await shown(editor.statusBar).toContain("Comparing: 0 of 10 trials");
  expect(await editor.tab("New Comparison").count()).toBe(0);
  await editor.screenshot("journey-live");

  openGate();
  // Rows move while calls still arrive.
  await editor.panel.getByRole("radio", { name: "Trial 1: failed" }).waitFor();
  await editor.panel.getByRole("radio", { name: "Trial 1: passed" }).waitFor();
  await workbench.call("right", "sum.md").click();
  await expect.poll(workbench.diffText).toContain("It adds.");

  await editor.showComparisons();
  await editor.row(`${REQUEST}, Accept`).click();
  await editor.row("Candidate, large · 5 of 5 passed").waitFor();
  await editor.screenshot("journey-finished");
  await shown(editor.statusBar).not.toContain("Comparing");
  expect(repository.git("status", "--porcelain")).toBe("");
});

test("closing the tab cancels, and the notification resumes", async () => {
  await start("Close me");
  await editor.command("View: Close Editor");
  const notice = editor.notification("“Close me” was cancelled after 0 of 2 trials");
  await notice.waitFor();
  await editor.screenshot("journey-cancelled");
  openGate();
  await notice.getByRole("button", { name: "Resume" }).click();
  await editor.row("Close me, Not enough evidence").waitFor();
});

test("a hidden tab runs on, and tells of a waiting permission and of its end", async () => {
  repository.write({ "ask.txt": "" });
  await start("Hide me");
  repository.write({ "ask.txt": null });
  await editor.openFile("sum.js");
  openGate();
  const notice = editor.notification("is waiting for your permission: ");
  await notice.waitFor();
  await shown(editor.statusBar).toContain("Permission needed");
  expect(await notice.locator(".notification-list-item-message a").count()).toBe(0);
  await editor.screenshot("journey-permission");

  await notice.getByRole("button", { name: "Answer" }).click();
  const requests = editor.panel.getByRole("region", { name: "Permission requests" });
  await expect.poll(() => requests.getByRole("group").count()).toBe(2);
  rmSync(gate);
  await requests.getByRole("checkbox").first().click();
  await requests.getByRole("button", { name: "Allow", exact: true }).first().click();
  await shown(editor.statusBar).toContain("Comparing");
  await editor.tab("sum.js").click();
  openGate();
  await editor.notification("“Hide me” finished").waitFor();
});

test("reloading the window cancels, and the next one offers to resume", async () => {
  await start("Reload me");
  await editor.reload();
  const notice = editor.notification(/“Reload me” was (cancelled|interrupted)/);
  await notice.waitFor();
  openGate();
  await notice.getByRole("button", { name: "Resume" }).click();
  await editor.row("Reload me, Not enough evidence").waitFor();
});

test("checks that pass untouched bring an offer to add one that fails first", async () => {
  await start("Too easy", "node --version");
  const notice = editor.notification("only that nothing broke");
  await notice.getByRole("button", { name: /Fails First/ }).click();
  await editor.row("Too easy, Cancelled").waitFor();
  await builderOf(editor).ready();
  expect(await builderOf(editor).field("Request").inputValue()).toBe("Too easy");
});

import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CHECK, historyWith, solving } from "../suite/history";
import { scriptedAgent } from "../support/agent";
import { folderWith, writeFiles } from "../support/repository";
import { openEditor } from "./rig/editor";

const MARKUP = "<img src=x> Tidy up";

test("a suite is mined, run, cancelled and resumed, and its cells open their Workbench", async () => {
  const repo = historyWith("apple", "pear", "plum");
  repo.commit({ "notes.js": "" }, MARKUP);
  const gate = folderWith();
  const asksForApple = { if: "apple.js", else: [{ ask: "echo may I" }] };
  const { argv } = scriptedAgent({
    models: {
      careful: [{ until: join(gate, "open") }, asksForApple, ...solving("apple", "pear")],
      hasty: solving("apple", "plum"),
    },
  });
  const editor = await openEditor({ folder: repo.root, agent: argv });
  onTestFinished(editor.close);
  const { panel, dialog } = editor;
  const button = (name) => panel.getByRole("button", { name });

  await editor.command("Compare: Build Suite from History");
  await editor.answer("runs the tests", CHECK);
  await editor.answer("prepares a fresh checkout", "");
  await panel.getByText("Added 3 tasks from 5 commits").waitFor();
  expect(await panel.getByRole("row", { name: MARKUP }).innerText()).toContain("no tests");
  expect(await editor.violations()).toEqual([]);
  await editor.screenshot("suite-mined");

  await button("Run Suite").click();
  await editor.pick("Model");
  await editor.pick("careful");
  await editor.choice("careful").waitFor({ state: "hidden" });
  await editor.pick("hasty");
  await editor.answer("Trials of each variant", "2");
  await editor.pick("Pass rate");
  await editor.pick("Reads, edits and the checks");
  await dialog.getByText("Spend 12 agent runs on 3 tasks?").waitFor();
  expect(await dialog.innerText()).toContain(`Check: ${CHECK}`);
  await dialog.getByRole("button", { name: "Run" }).click();

  await panel.getByText(/^Running · 3 tasks · [1-9]/).waitFor();
  await editor.screenshot("suite-running");
  await button("Cancel").click();
  await panel.getByText(/^Stopped/).waitFor();
  await editor.screenshot("suite-cancelled");

  writeFiles(gate, { open: "" });
  await button("Resume").click();
  await dialog.getByRole("button", { name: "Run" }).click();
  await button("Permission needed").first().click();
  await panel.getByRole("checkbox", { name: "For all identical requests" }).first().click();
  await panel.getByRole("button", { name: "Allow", exact: true }).first().click();
  await editor.tab(/^Suite:/).click();
  await panel.getByText("Finished · 3 tasks · 12 of 12 trials").waitFor();
  const rows = await panel.locator("tbody tr").allInnerTexts();
  expect(rows.map((row) => row.replace(/\s+/g, " ").trim())).toEqual([
    "Add pear 2/2 passed 0/2 passed −100",
    "Add apple 2/2 passed 2/2 passed",
    "Add plum 0/2 passed 2/2 passed +100",
  ]);
  expect(await editor.violations()).toEqual([]);
  await editor.screenshot("suite-finished");

  await button("Export").click();
  await editor.pick("Copy as Markdown");
  await editor.notification("The Markdown is on the clipboard").waitFor();

  await editor.reload();
  await panel.getByRole("row", { name: "Add pear" }).waitFor();
  await editor.useTheme("light");
  await editor.resizePanel({ width: 390, height: 700 });
  await editor.screenshot("suite-narrow");
  expect(await panel.locator("html").evaluate((page) => page.scrollWidth)).toBeLessThanOrEqual(390);
  await editor.resizePanel();

  await panel.getByRole("row", { name: "Add pear" }).getByRole("button", { name: "0/2" }).click();
  await editor.tab(/Add pear/).waitFor();
  await editor.command("Compare: Save as Suite Task");
  await editor.pick("Add pear");
  await editor.notification("Added add-pear-2 to forkpoint.suite.json").waitFor();
  expect(editor.errors).toEqual([]);
});

// A comparison travels from one window to a colleague's.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, gitIn } from "../support/repository";
import { openEditor } from "./rig/editor";
import { shown } from "./rig/expect";
import { compareFromCli, sampleAgent, sampleRepository } from "./rig/sample";
import { workbenchOf } from "./rig/workbench";

async function inEditor(folder: string, work) {
  const editor = await openEditor({ folder });
  try {
    await work(editor);
    expect(editor.errors).toEqual([]);
  } finally {
    await editor.close();
  }
}

test("a comparison is exported in each format, and a colleague opens its bundle", async () => {
  const { root } = sampleRepository();
  await compareFromCli(root, sampleAgent().argv);
  const outbox = folderWith();
  const read = (name: string) => readFileSync(join(outbox, name), "utf8");

  await inEditor(root, async (editor) => {
    const save = async (command: string, choice: string, name: string) => {
      await editor.command(command);
      await editor.pick("Make sum()");
      await editor.pick(choice);
      await editor.answer("Export to", join(outbox, name));
      await shown(editor.notification(/./)).toContain(`Saved ${name}`);
      await editor.command("Notifications: Clear All Notifications");
    };
    await save("Compare: Export Comparison", "Save as Markdown", "result.md");
    await save("Compare: Export Comparison", "Save as Bundle", "result.forkpoint");
    await save("Compare: Export Trial as ATIF", "Candidate trial 2", "trial.json");
  });
  expect(read("result.md")).toContain("### Accept: `Model · small vs large`");
  expect(JSON.parse(read("trial.json")).extra).toMatchObject({ lane_id: "candidate", trial: 2 });

  const clone = folderWith();
  gitIn(clone, "clone", "--quiet", "--no-local", root, ".");
  await inEditor(clone, async (editor) => {
    const workbench = workbenchOf(editor);
    await editor.command("Compare: Open Shared Bundle");
    await editor.answer("Bundle to open", join(outbox, "result.forkpoint"));
    await shown(editor.panel.locator(".verdict")).toContain("The Candidate passes more often");
    await editor.screenshot("shared-bundle");
    await workbench.show("Trace");
    await workbench.callRows.nth(1).locator('[data-side="right"]').click();
    await expect.poll(workbench.diffText).toContain("a + b");
  });
});

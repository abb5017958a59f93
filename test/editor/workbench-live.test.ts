// One comparison from lock to verdict: asked, watched, cancelled, closed, failing and resumed.
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { emptyDraft } from "../../src/evidence/draft";
import { lockDraft } from "../../src/runner/draft";
import { openProject } from "../../src/runner/project";
import { scriptedAgent, type Step } from "../support/agent";
import { folderWith, writeFiles } from "../support/repository";
import { openEditor, THEMES, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { CHECK, REQUEST, sampleRepository, sumWith } from "./rig/sample";
import { showOnOpen, workbenchOf } from "./rig/workbench";

const ASKED = "node --version";
const repository = sampleRepository();
const gates = folderWith();
const story = (operator: string): Step[] => [
  { read: "sum.js" },
  { ask: ASKED },
  { write: "sum.js", text: sumWith(operator) },
  { until: join(gates, "open") },
  { turns: [[{ error: "429 Too Many Requests" }], [], [], [], [], [], [], []] },
];
const agent = scriptedAgent({ models: { small: story("*"), large: story("+") } });

let editor: Editor;
let workbench: ReturnType<typeof workbenchOf>;
const requests = () => workbench.section("Permission requests").getByRole("group");

/** Looks at the present screen in every theme, and ends in the dark one. */
async function inEveryTheme(name: string) {
  for (const theme of Object.keys(THEMES).reverse()) {
    await editor.useTheme(theme);
    await editor.screenshot(`workbench-${name}-${theme}`);
    expect.soft(await editor.violations()).toEqual([]);
  }
}

async function allowAll() {
  await expect.poll(() => requests().count()).toBe(4);
  await requests().first().getByRole("checkbox").click();
  await requests().first().getByRole("button", { name: "Allow", exact: true }).click();
  await expect.poll(() => requests().count()).toBe(0);
}

beforeAll(async () => {
  const experimentId = await lockDraft(await openProject(repository.root), {
    ...emptyDraft(),
    request: REQUEST,
    variants: [{ model: "small" }, { model: "large" }],
    trials: 2,
    grading: { checks: [{ command: CHECK }] },
  });
  showOnOpen(repository.root, experimentId);
  editor = await openEditor({ folder: repository.root, agent: agent.argv });
  workbench = workbenchOf(editor);
  await workbench.progress.waitFor();
  await editor.resizePanel({ width: 1200, height: 700 });
});
afterEach(() => expect(editor.errors.splice(0)).toEqual([]));
afterAll(() => editor.close());

test("a comparison that has not started says what running it can show", async () => {
  await shown(workbench.progress).toBe("Not started · 0 of 4 trials");
  await shown(workbench.section("Verdicts")).toMatch(/Nothing has run yet[^]*4 agent runs/);
  await shown(workbench.comparability).toMatch(/Partial.*2 trials/);
  await inEveryTheme("empty");
  await workbench.show("Trace");
  await shown(editor.panel.locator(".board")).toContain("once these trials start");
});

test("requests offer the agent's own choices, and one answer serves all that are identical", async () => {
  await workbench.button("Run").click();
  await expect.poll(() => requests().count()).toBe(4);
  await shown(requests().first()).toMatch(/4 trials ask the same\s+node --version/);
  await shown(requests().first().locator("vscode-button")).toBe("Always allow\nAllow\nReject");
  await inEveryTheme("running");
  await allowAll();
});

test("calls stream in, and diffs open while the trials still run", async () => {
  await workbench.call("right", /Write\s*sum\.js/).click();
  await expect.poll(workbench.diffText).toContain("a + b");
  await workbench.button("changes so far").first().click();
  await editor.tab("sum.js (Checkpoint ↔ Baseline, trial 1 so far)").waitFor();
  await expect.poll(workbench.diffText).toContain("a * b");
  await workbench.button("Baseline against Candidate").click();
  await editor.tab("sum.js (Baseline, trial 1 ↔ Candidate, trial 1)").waitFor();
  await workbench.closeBeside();
  await workbench.show("Summary");
  await editor.screenshot("workbench-running-summary");
  await workbench.show("Evidence");
  await shown(workbench.fact("Permissions")).toMatch(
    /node --version: Allow (by a person|as for an identical)/,
  );
});

test("Cancel keeps the trials' work, and the same control then resumes", async () => {
  await workbench.show("Summary");
  await workbench.button("Cancel").click();
  await shown(workbench.progress).toBe("Cancelled · 0 of 4 trials");
  await shown(workbench.section("Files changed")).toMatch(/sum\.js\s+modified/);
  await inEveryTheme("cancelled");
  await workbench.button("Resume").click();
  await shown(workbench.progress).toContain("Running");
});

test("closing the tab cancels, and the notification offers Resume", async () => {
  await requests().first().waitFor();
  await editor.tab(REQUEST).locator(".codicon-close").click();
  await editor.notification("cancelled").getByRole("button", { name: "Resume" }).click();
  await allowAll();
  await shown(workbench.progress).toContain("Running");
});

test("a rate limit is not judged, and Resume runs that trial again", async () => {
  writeFiles(gates, { open: "" });
  await shown(workbench.progress).toMatch(/Finished|Stopped/);
  await shown(workbench.section("Verdicts")).toMatch(/Not judged[^]*rate limit/);
  await inEveryTheme("failed");
  await workbench.button("Resume").click();
  await expect.poll(() => requests().count()).toBe(2);
  for (const request of (await requests().all()).reverse()) {
    await request.getByRole("button", { name: "Allow", exact: true }).click();
  }
  await shown(workbench.card("Candidate")).toContain("2/2 passed");
  await workbench.show("Evidence");
  await shown(workbench.fact("Earlier attempts")).toContain("Attempt 1: not judged (cancelled)");
});

test("an undecided comparison offers more trials", async () => {
  await workbench.button("Run More Trials").click();
  await editor.pick("5 trials in all");
  await allowAll();
  await shown(workbench.section("Conclusions")).toContain("Accept");
  await workbench.button("Run Again").waitFor();
});

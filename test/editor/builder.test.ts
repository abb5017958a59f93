import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { forkpoint } from "../support/cli";
import { builderOf } from "./rig/builder";
import { openEditor, THEMES, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { REQUEST, sampleAgent, sampleRepository } from "./rig/sample";

const repository = sampleRepository({ "variants/terse/AGENTS.md": "Say little.\n" });
let editor: Editor;
let builder: ReturnType<typeof builderOf>;

beforeAll(async () => {
  repository.git("tag", "v1");
  repository.commit({ "README.md": "Sums\n" }, "Describe <b>it</b>");
  repository.write({ "AGENTS.md": "Run the tests.\n" });
  editor = await openEditor({ folder: repository.root, agent: sampleAgent().argv });
  builder = builderOf(editor);
  await editor.command("Compare: New Comparison");
  await builder.ready();
});
afterEach(() => expect(editor.errors.splice(0)).toEqual([]));
afterAll(() => editor.close());

test("a first draft tests the uncommitted instructions with the project's own check", async () => {
  await shown(builder.footer).toContain("Instructions · as committed vs as in the working tree");
  await shown(builder.row("Checkpoint")).toContain("1 uncommitted file");
  expect(await builder.field("Check 1").inputValue()).toBe("npm test");
  expect(await builder.lock.isDisabled()).toBe(true);
  await editor.screenshot("builder-empty");

  await builder.field("Request").fill(REQUEST);
  await expect.poll(() => builder.lock.isDisabled()).toBe(false);
  await shown(builder.outlook).toContain("10 agent runs");
  await shown(builder.outlook).toContain("only on Run");
  expect(existsSync(join(repository.root, ".git/forkpoint"))).toBe(false);
});

test("it warns when no single axis moves", async () => {
  await builder.choose("Candidate model", "large");
  await shown(builder.outlook).toContain("no single cause");
  await builder.choose("Candidate instructions", "As committed");
  await shown(builder.footer).toMatch(/^Model · default model vs large/);
  await shown(builder.outlook).not.toContain("no single cause");
  await builder.choose("Candidate model", "Default (small)");
  await shown(builder.outlook).toContain("only run-to-run variation");

  await builder.button("Candidate options: default").click();
  await builder.choose("Candidate effort", "high");
  await shown(builder.footer).toContain("Options · default options vs effort=high");
  await builder.choose("Candidate effort", "Default (low)");
  await builder.button("Candidate options: default").click();
});

test("pickers choose the checkpoint and a folder of instructions", async () => {
  await builder.choose("Checkpoint", "A commit, branch or tag…");
  await editor.choice("Describe <b>it</b>").waitFor();
  await editor.page.keyboard.press("Escape");
  await expect.poll(() => builder.chosen("Checkpoint")).toBe("Working tree");

  await builder.choose("Checkpoint", "A commit, branch or tag…");
  await editor.pick(/^v1/);
  await shown(builder.row("Checkpoint")).toContain(repository.git("rev-parse", "--short", "v1"));

  await builder.choose("Candidate instructions", "A folder…");
  await editor.answer("Choose a Folder", join(repository.root, "variants/terse/"));
  await shown(builder.footer).toContain("as committed vs ./variants/terse");
});

test("an unknown revision is named, and keeps the draft from being locked", async () => {
  await builder.choose("Checkpoint", "A commit, branch or tag…");
  await editor.page.getByPlaceholder(/type any revision/).fill("nowhere");
  await editor.pick("Use what I typed");
  await shown(builder.footer).toContain('"nowhere" is not a commit');
  expect(await builder.lock.isDisabled()).toBe(true);
  await editor.screenshot("builder-problem");
  await builder.choose("Checkpoint", "Working tree");
});

test("it holds up to six runs", async () => {
  for (let runs = 2; runs < 6; runs++) await builder.button("Add a run").click();
  await shown(builder.outlook).toContain("30 agent runs");
  expect(await builder.button("Add a run").isDisabled()).toBe(true);
  await editor.screenshot("builder-six-runs");
  for (let runs = 6; runs > 2; runs--) await builder.button("Remove Alternative 1").click();
  await shown(builder.outlook).toContain("10 agent runs");
});

test("trying the checks tells whether they fail first, pass already or cannot run", async () => {
  const tryWith = async (command: string) => {
    await builder.field("Check 1").fill(command);
    await shown(builder.row("Checks")).not.toMatch(/fails now|passes already|cannot run/);
    await builder.button("Try on the checkpoint").click();
  };
  await tryWith("no-such-program");
  await shown(builder.row("Checks")).toContain("cannot run would fail every trial");
  await tryWith("node --version");
  await shown(builder.row("Checks")).toContain("only that nothing broke");
  await editor.screenshot("builder-checks-pass-already");

  await builder.button("Add a check that fails first").click();
  await builder.field("Check 2").fill("node check.js");
  await tryWith("node --check sum.js");
  await shown(builder.row("Checks")).toContain("node check.js fails now");
  await builder.button("Remove check 1").click();
  expect(await builder.field("Check 1").inputValue()).toBe("node check.js");
});

test.each([
  [1200, 900],
  [1024, 576],
  [390, 844],
])("at %i×%i nothing widens the page, and the action stays in sight", async (width, height) => {
  await editor.resizePanel({ width, height });
  await editor.screenshot(`builder-${width}`);
  const layout = await editor.panel.locator("main").evaluate((main) => ({
    overflow: [document.documentElement, main].map((box) => box.scrollWidth - box.clientWidth),
    scrolls: main.scrollHeight > main.clientHeight,
    action: document.querySelector("footer vscode-button").getBoundingClientRect().toJSON(),
  }));
  expect(layout.overflow).toEqual([0, 0]);
  expect(layout.action.right).toBeLessThanOrEqual(width);
  expect(layout.action.bottom).toBeLessThanOrEqual(height);
  if (width >= 1024) expect(layout.scrolls).toBe(false);
  expect(await editor.violations()).toEqual([]);
  await editor.resizePanel();
});

test("the folded options refuse a cost cap that is no amount", async () => {
  await editor.panel.getByText("More options").click();
  await builder.choose("Metric", "Cheaper and no worse");
  await builder.choose("Margin", "Losing at most 30 points");
  await shown(builder.outlook).toContain("a loss of 30 points");
  await builder.field("Cost cap").fill("lots");
  await shown(builder.footer).toContain("The cost cap is no amount");
  await builder.field("Cost cap").fill("2.5");
  await builder.field("Hidden tests").fill("variants/terse");
  await builder.field("Protect").fill("check.js\n\n");
  await builder.field("Unprotect").fill("test/old.js");
  await builder.button("Check 1 settings").click();
  await expect.poll(() => builder.lock.isDisabled()).toBe(false);
});

test.each(Object.keys(THEMES).reverse())(
  "axe finds nothing serious in the %s theme",
  async (theme) => {
    await editor.useTheme(theme);
    await editor.screenshot(`builder-${theme}`);
    expect(await editor.violations()).toEqual([]);
  },
);

test("the draft survives a reload, and is locked as it was shown", async () => {
  await editor.reload();
  await builder.ready();
  expect(await builder.field("Request").inputValue()).toBe(REQUEST);
  await shown(editor.panel.locator(".more > summary")).toContain(
    "cheaper and no worse · $2.50 cap · hidden tests · protected paths · unprotected paths",
  );
  await builder.field("Check 1").fill("node check.js && true");
  await builder.choose("Trials per run", "1");
  await builder.lock.click();
  await editor.tab(REQUEST).waitFor();

  const list = async () => (await forkpoint(repository.root, "list", "--json")).json;
  await expect.poll(list, { interval: 1000 }).toMatchObject([{ state: "finished" }]);
  const [{ experimentId }] = await list();
  const { json } = await forkpoint(repository.root, "show", experimentId, "--json");
  expect(json.policy).toMatchObject({ metric: "cheaper", marginPoints: 30 });
  expect(json.contrasts[0].attribution.axis).toBe("harness");
  expect(json.trials).toHaveLength(2);
});

test("the next comparison remembers the commands, but not the request", async () => {
  await editor.command("Compare: New Comparison");
  await builder.ready();
  expect(await builder.field("Request").inputValue()).toBe("");
  expect(await builder.field("Check 1").inputValue()).toBe("node check.js && true");
});

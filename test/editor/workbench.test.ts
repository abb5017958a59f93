// A finished comparison of three fresh runs and a Reference, reopened from its evidence alone.
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { forkpoint } from "../support/cli";
import { openEditor, THEMES, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { agent, MARKUP, MARKUP_FILE, repository, runVaried, SKILL } from "./rig/varied-comparison";
import { showOnOpen, workbenchOf } from "./rig/workbench";

let experimentId: string;
let editor: Editor;
let workbench: ReturnType<typeof workbenchOf>;

beforeAll(async () => {
  experimentId = await runVaried();
  showOnOpen(repository.root, experimentId);
  editor = await openEditor({ folder: repository.root, agent: agent.argv });
  workbench = workbenchOf(editor);
  await workbench.section("Verdicts").waitFor();
  await editor.resizePanel({ width: 1200, height: 900 });
});
afterEach(() => expect(editor.errors.splice(0)).toEqual([]));
afterAll(() => editor.close());

describe("Summary", () => {
  test("opens with a verdict for each contrast, and then its figures", async () => {
    const verdicts = editor.panel.locator(".verdict");
    await shown(verdicts.nth(0)).toMatch(
      /Accept[^]*passes more often: 5 of 5 trials against the Baseline's 0/,
    );
    await shown(verdicts.nth(1)).toMatch(/Not enough evidence[^]*Both always failed/);
    await shown(workbench.section("Pass rate")).toMatch(
      /0%\s+0% to 52%[^]*100%\s+48% to 100%[^]*\+100/,
    );
    await shown(workbench.section("Pass rate")).toMatch(/pass@5[^]*Cost per pass[^]*\$0\.022/);
    expect(
      await workbench.section("Checks by trial").getByRole("img", { name: "passed" }).count(),
    ).toBe(5);
    expect(
      await workbench
        .section("Per trial")
        .getByRole("img", { name: "Trials 1, 2, 3, 4 and 5: $0.022, passed" })
        .count(),
    ).toBe(1);
    await shown(workbench.section("Where the runs first diverge")).toMatch(
      /after 3 equal calls[^]*sum\.js[^]*check\.js/,
    );
    await editor.screenshot("workbench-summary");
  });

  test.each([
    { file: MARKUP_FILE, change: /^added, \+1/, holds: "It adds." },
    { file: "old.txt", change: /^deleted, \+0 −1/, holds: "Nobody needs this." },
    { file: "kept.txt", change: /^renamed from notes\.txt/, holds: "Three" },
  ])(
    "opens $file against the checkpoint after its worktree is gone",
    async ({ file, change, holds }) => {
      await workbench.section("Files changed").getByRole("button", { name: change }).click();
      await editor.tab(`${file} (Checkpoint ↔ Candidate, trial 1)`).waitFor();
      await expect.poll(workbench.diffText).toContain(holds);
    },
  );

  test("hands a binary file to the editor as bytes", async () => {
    await workbench.button("added, binary").click();
    await editor.tab("logo.bin (Checkpoint").waitFor();
    await editor.page
      .getByText(/is either binary or uses an unsupported/)
      .first()
      .waitFor();
  });

  test("opens Baseline against Candidate, and all of a trial's files", async () => {
    await workbench.button("Baseline against Candidate in sum.js").click();
    await expect.poll(workbench.diffText).toMatch(/a \* b[^]*a \+ b|a \+ b[^]*a \* b/);
    await workbench.button("Open all of the Candidate's changes").click();
    await editor.tab("Checkpoint ↔ Candidate, trial 1 (5 files)").waitFor();
    await editor.page.locator(".multiDiffEntry", { hasText: "kept.txt" }).waitFor();
    await editor.page.locator(".multiDiffEntry", { hasText: /Binary.file.of.5.bytes/ }).waitFor();
    expect(await workbench.section("Files changed").isVisible()).toBe(true);
    await editor.screenshot("workbench-multi-diff");
    await workbench.closeBeside();
  });
});

describe("Trace", () => {
  const relations = () =>
    workbench.callRows.evaluateAll((rows) => rows.map((row) => row.getAttribute("data-relation")));

  test("aligns the calls, with their phases and the messages between them", async () => {
    await workbench.show("Trace");
    await expect
      .poll(relations)
      .toEqual([
        "exact",
        "exact",
        "exact",
        "none",
        "same-resource",
        "exact",
        "same-tool",
        "none",
        "none",
      ]);
    await shown(workbench.list).toMatch(
      /Orient[^]*Discover[^]*The operator is wrong[^]*Change[^]*Recover/,
    );
    await shown(workbench.list).toContain("First divergent phase");
    expect(
      await workbench.call("left", "outside.txt").getByLabel("Outside the trial").count(),
    ).toBe(1);
    await editor.screenshot("workbench-trace");
  });

  test("follows one call across all runs, the Reference included", async () => {
    await workbench.call("left", /Read\s*sum\.js/).click();
    const chains = editor.panel.locator(".chains tbody tr");
    await shown(chains.nth(1)).toMatch(/Candidate[^]*AGENTS\.md[^]*sum\.js[^]*long\.txt[^]*exact/);
    await shown(chains.filter({ hasText: "Reference" })).toMatch(/AGENTS\.md[^]*sum\.js[^]*exact/);
    await shown(chains.filter({ hasText: "skilled" })).toMatch(/sum\.js[^]*exact/);
    await editor.screenshot("workbench-selection");
  });

  test("previews the start of an output, and opens it in full", async () => {
    await workbench.call("left", "long.txt").click();
    const details = workbench.section("Selection").getByRole("group", { name: "Baseline" });
    await shown(details).toContain("line 40");
    await shown(details).not.toContain("line 41");
    await details.getByRole("button", { name: "Open output in full" }).click();
    await editor.tab("Output.txt").click();
    await editor.page.keyboard.press("ControlOrMeta+End");
    await editor.page.locator(".view-line", { hasText: /line.200/ }).waitFor();
    await workbench.closeBeside();
  });

  test("selecting an edit opens it beside the Workbench, which keeps its state", async () => {
    await workbench.call("right", /Write\s*sum\.js/).click();
    await editor.tab("sum.js (an edit by Candidate, trial 1)").waitFor();
    await expect.poll(workbench.diffText).toContain("a + b");
    await shown(editor.panel.locator(".patches")).toMatch(
      /Baseline:\s+modified, \+1 −1\s+Candidate:\s+modified/,
    );
    await editor.screenshot("workbench-beside-diff");
    await workbench.closeBeside();
  });

  test("shows markup in a title, a file name and a message as text", async () => {
    await shown(workbench.section("Selection")).toContain(MARKUP);
    await shown(workbench.list).toContain(`Multiplying should do. ${MARKUP}`);
    await shown(workbench.list).toContain(MARKUP_FILE);
    expect(await editor.panel.locator("img, code b").count()).toBe(0);
  });

  test("keeps the selection and the filters across lenses, views and trials", async () => {
    await workbench.diffOnly.click();
    await expect.poll(() => workbench.callRows.count()).toBe(6);
    await workbench.filter.fill("SUM.js");
    await expect.poll(() => workbench.callRows.count()).toBe(1);
    await workbench.lens("Resources");
    await shown(workbench.selectedRow).toMatch(/sum\.js[^]*2 calls · modified/);
    await workbench.show("Summary");
    await shown(editor.panel.locator('.files [aria-current="true"]')).toContain("sum.js");
    await workbench.trial("Candidate", 3).click();
    await workbench.show("Trace");
    expect(await workbench.filter.inputValue()).toBe("SUM.js");
    await workbench.filter.fill("");
    await workbench.diffOnly.click();
    await editor.screenshot("workbench-resources");
    await workbench.lens("Calls");
    await shown(workbench.selectedRow).toMatch(
      /Write\s+sum\.js[^]*same resource[^]*Write\s+sum\.js/,
    );
  });

  test("is walked with the keyboard alone", async () => {
    const press = async (...keys: string[]) => {
      for (const key of keys) await editor.page.keyboard.press(key);
    };
    await workbench.list.focus();
    await press("Home", "ArrowDown");
    await shown(workbench.selectedRow).toContain("AGENTS.md");
    await press("n");
    await shown(workbench.selectedRow).toContain("check.js");
    await press("End", "p", "p", "p", "p", "Enter");
    await editor.tab("sum.js (an edit by Candidate, trial 3)").waitFor();
    await press("Escape");
    await workbench.section("Selection").waitFor({ state: "detached" });
    await press("/");
    await editor.page.keyboard.type("long");
    await expect.poll(() => workbench.callRows.count()).toBe(1);
    await workbench.filter.fill("");
    await workbench.closeBeside();
  });
});

describe("role cards", () => {
  test("choose the pair, whose comparability names its limit", async () => {
    await shown(workbench.comparability).toMatch(/Controlled.*differ only in the model/);
    await shown(workbench.card("Reference")).toContain("checkpoint unknown");
    await workbench.card("Reference").getByRole("button", { pressed: false }).first().click();
    await shown(workbench.comparability).toMatch(/Observational.*checkpoint unknown/);
    await workbench.show("Evidence");
    await shown(workbench.fact("Gaps")).toMatch(/checkpoint unknown[^]*model unknown/);
    await editor.screenshot("workbench-reference");

    await workbench
      .card("Alternative")
      .getByRole("button", { name: /^Alternative/ })
      .click();
    await shown(workbench.comparability).toContain("differ only in the instructions");
  });
});

describe("Evidence", () => {
  test("gives the facts of both trials, apart from conclusions and limits", async () => {
    await shown(workbench.fact("Settings")).toMatch(
      /model: requested small, observed small \(read back/,
    );
    await shown(workbench.fact("Instructions")).toContain(`delivered ${SKILL}`);
    await shown(workbench.fact("Skills")).toContain("sums: touched by 1 call");
    await shown(workbench.fact("Protected edits")).toContain("test/sum.test.js");
    await shown(workbench.fact("Calls outside the trial")).toContain("outside.txt");
    await shown(workbench.fact("Usage")).toContain("$0.020, as reported");
    await shown(workbench.fact("ACP frames")).toMatch(/\d+ sent, \d+ received/);
    await shown(workbench.section("Conclusions")).toContain("Accept");
    await shown(workbench.section("Limits")).toContain("personal agent configuration");
    await editor.screenshot("workbench-evidence");
    await workbench.fact("Checks").getByRole("button", { name: "Open output" }).first().click();
    await editor.tab("node-check-js").waitFor();
    await workbench.fact("Setup").getByRole("button", { name: "Open output" }).first().click();
    await editor.page.locator(".view-line", { hasText: /^v\d+\./ }).waitFor();
    await workbench.closeBeside();
  });

  test("reaches a manual mark, which is then labelled", async () => {
    await workbench.button("Mark Pass or Fail…").last().click();
    await editor.pick("Passed");
    await editor.answer(/note|why/i, "Good enough");
    await shown(workbench.fact("Manual mark")).toContain("passed: Good enough");
    await shown(workbench.fact("Outcome")).toContain("passed (manual)");
  });
});

test("a window reload restores the tab, with its pair, view and selection", async () => {
  await workbench
    .card("Alternative")
    .getByRole("button", { name: /^Alternative/ })
    .click();
  await workbench.show("Trace");
  await workbench.call("right", "check.js").click();
  await shown(workbench.selectedRow).toContain("check.js");
  await editor.reload();
  await shown(workbench.selectedRow).toContain("check.js");
  expect(await workbench.trial("Candidate", 3).isChecked()).toBe(true);
});

test.each([
  { width: 1200, height: 900, rail: true },
  { width: 1024, height: 576, rail: true },
  { width: 390, height: 844, rail: false },
])("fits $width×$height with six calls in sight", async ({ width, height, rail }) => {
  await editor.resizePanel({ width, height });
  for (const view of ["Summary", "Evidence", "Trace"] as const) {
    await workbench.show(view);
    await editor.screenshot(`workbench-${width}-${view}`);
    const overflow = await editor.panel
      .locator("html, .title-bar, .roles, #view")
      .evaluateAll((panes) => panes.map((pane) => pane.scrollWidth - pane.clientWidth));
    expect(overflow).toEqual([0, 0, 0, 0]);
  }
  const layout = await workbench.list.evaluate((list) => {
    const box = (selector: string) => document.querySelector(selector).getBoundingClientRect();
    const texts = [...list.querySelectorAll("span, code")];
    return {
      header: box(".title-bar").height,
      gap: box("main").top - box(".title-bar").bottom,
      row: box('[role="option"]').height,
      rows: list.clientHeight / box('[role="option"]').height,
      text: Math.min(...texts.map((text) => parseFloat(getComputedStyle(text).fontSize))),
    };
  });
  expect(await editor.panel.locator(".rail").isVisible()).toBe(rail);
  if (rail) expect(layout.header).toBe(42);
  expect(layout.gap).toBeLessThanOrEqual(12);
  expect(layout.row).toBeLessThanOrEqual(30);
  expect(layout.rows).toBeGreaterThanOrEqual(6);
  expect(layout.text).toBeGreaterThanOrEqual(11);
});

test.each(Object.keys(THEMES).reverse())(
  "axe finds nothing serious in the %s theme",
  async (theme) => {
    await editor.resizePanel({ width: 1200, height: 900 });
    await editor.useTheme(theme);
    for (const view of ["Summary", "Evidence", "Trace"] as const) {
      await workbench.show(view);
      await editor.screenshot(`workbench-${theme}-${view}`);
      expect.soft(await editor.violations()).toEqual([]);
    }
  },
);

test("a regrade from a terminal shows at once, with its tests and the earlier grade", async () => {
  await workbench.show("Evidence");
  await workbench.button("Regrade…").first().click();
  await editor.choice("node check.js").waitFor();
  await editor.page.keyboard.press("Escape");
  const checks = ["--check", "node report.js", "--junit", "report.xml"];
  expect((await forkpoint(repository.root, "regrade", experimentId, ...checks)).code).toBe(0);
  await shown(workbench.fact("Earlier grades")).toMatch(
    /failed under earlier checks[^]*passed under/,
  );
  await workbench.fact("Checks").getByText("1 test", { exact: true }).first().click();
  await shown(workbench.fact("Checks")).toContain("adds");
});

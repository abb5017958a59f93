// Ways into the extension: the demo, the agent's choice, manifests, and kinds of workspace.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { promptsOf } from "../support/agent";
import { forkpoint, startForkpoint } from "../support/cli";
import { folderWith, writeFiles } from "../support/repository";
import { builderOf } from "./rig/builder";
import { openEditor, type EditorOptions } from "./rig/editor";
import { shown } from "./rig/expect";
import { CHECK, compareFromCli, REQUEST, sampleAgent, sampleRepository } from "./rig/sample";
import { showOnOpen } from "./rig/workbench";

async function open(options: EditorOptions) {
  const editor = await openEditor(options);
  onTestFinished(async () => {
    await editor.close();
    expect(editor.errors).toEqual([]);
  });
  return editor;
}

test("the demo runs from the walkthrough with no folder and no agent, and resumes too", async () => {
  const editor = await open({});
  await editor.command("Compare: New Comparison");
  await editor.notification("No folder is open").waitFor();
  // VS Code logs each error message that it shows.
  expect(editor.errors.splice(0)).toEqual([expect.stringContaining("No folder is open")]);
  await editor.command("Compare: Get Started");
  const tryDemo = editor.page.getByRole("button", { name: "Try the Demo" });
  await shown(editor.panel.locator("body")).toContain("One request, several runs");
  await editor.screenshot("walkthrough");
  await tryDemo.click();

  await editor.tab(/slugify/).waitFor();
  await editor.tab(/^Walkthrough/).click({ button: "middle" });
  await editor.command("Compare: Cancel Comparison");
  await editor.showComparisons();
  await editor.rowAction(/slugify.*(Cancelled|Not started)/, "Resume");
  await editor.row(/slugify.*, Accept/).waitFor({ timeout: 120_000 });
  await editor.row(/slugify.*, Accept/).click();
  await editor.row("Candidate trial 1").click();
  await editor.row("src/slugify.js").waitFor();
  await editor.command("Notifications: Clear All Notifications");
  await editor.screenshot("demo");

  await editor.rowAction(/slugify.*, Accept/, "Run Again with Changes");
  await shown(builderOf(editor).footer).toContain("Model · hasty vs careful");
  await expect.poll(() => builderOf(editor).lock.isDisabled()).toBe(false);
  await builderOf(editor).footer.hover();
  await editor.screenshot("demo-builder");
});

test("the Builder leads from no agent to a checked one", async () => {
  const editor = await open({ folder: sampleRepository().root });
  const builder = builderOf(editor);
  await editor.command("Compare: New Comparison");
  await builder.button("Select Agent").waitFor();
  await editor.screenshot("builder-no-agent");
  await builder.button("Select Agent").click();
  await shown(editor.choice("Qoder")).toContain("npm install -g");
  await editor.screenshot("select-agent");
  await editor.pick("Custom command…");
  await editor.answer("The program and its arguments", "no-such-agent --acp");
  await shown(editor.panel.getByRole("alert")).toContain(
    '"no-such-agent" was not found. Looked in',
  );
  await editor.screenshot("builder-missing-agent");

  await builder.button("Select Agent").click();
  await editor.pick("Custom command…");
  await editor.answer("The program and its arguments", sampleAgent().argv.join(" "));
  await builder.ready();
  await editor.command("Compare: Check Agent");
  await shown(editor.dialog).toMatch(/The agent is ready[^]*small \(default\), large/);
  await editor.screenshot("check-agent");
});

test("an agent that is signed out offers its own sign-in in a terminal", async () => {
  const token = join(folderWith(), "token");
  const agent = [process.execPath, join(import.meta.dirname, "rig/signed-out-agent.mjs"), token];
  const editor = await open({ folder: sampleRepository().root, agent });
  const builder = builderOf(editor);
  await editor.command("Compare: New Comparison");
  await shown(editor.panel.getByRole("alert")).toContain("is not signed in");
  await builder.button("Sign In").click();
  await builder.ready();
  expect(readFileSync(token, "utf8")).toBe("signed in");
});

test("the comparison that the CLI asks for opens, and a manifest shows its commands first", async () => {
  const { root } = sampleRepository();
  const { argv } = sampleAgent();
  const id = await compareFromCli(root, argv, "--trials", "1", "--setup", "node --version");
  showOnOpen(root, id);
  const editor = await open({ folder: root, agent: argv });
  await editor.tab(REQUEST).waitFor();

  const log = readFileSync(join(root, ".git/forkpoint/experiments", id, "events.jsonl"), "utf8");
  const lock = JSON.parse(log.split("\n")[0]).lockDigest.replace("sha256:", "");
  const states = async () => (await forkpoint(root, "list", "--json")).json.map((c) => c.state);
  for (const [answer, after] of [
    ["Cancel", ["finished"]],
    ["Run", ["finished", "finished"]],
  ] as const) {
    await editor.command("Compare: Run Manifest");
    await editor.answer(
      "Run a Manifest",
      join(root, ".git/forkpoint/locks", lock, "experiment.json"),
    );
    await shown(editor.dialog).toMatch(new RegExp(`Setup: node --version\\s+Check: ${CHECK}`));
    await editor.screenshot("run-manifest");
    await editor.dialog.getByRole("button", { name: answer }).click();
    await expect.poll(states, { interval: 1000 }).toEqual(after);
  }
});

test("first use recovers a killed run, and a capped one resumes under a higher cap", async () => {
  const { root } = sampleRepository();
  const gate = join(folderWith(), "gate");
  const agent = sampleAgent([{ until: gate }]);
  const flags = ["--variant", "model=small", "--variant", "model=large", "--permissions", "all"];
  const limits = ["--trials", "2", "--jobs", "1", "--max-cost", "0.01"];
  const args = ["compare", "--prompt", "Kill me", ...flags, ...limits, "--", ...agent.argv];
  const { child, finished } = startForkpoint(root, args);
  await expect.poll(() => promptsOf(agent).length).toBe(1);
  child.kill("SIGKILL");
  await finished;
  writeFileSync(gate, "");

  const editor = await open({ folder: root, agent: agent.argv, settings: { "forkpoint.jobs": 1 } });
  await editor.showComparisons();
  const notice = editor.notification("“Kill me” was interrupted");
  await notice.getByRole("button", { name: "Resume" }).click();
  await editor.rowAction("Kill me, Stopped", "Resume");
  await editor.answer("The cost cap of", "1");
  await editor.row("Kill me, Descriptive").or(editor.row("Kill me, Not enough")).click();
  await editor.row("Candidate trial 2, ungraded").waitFor();
});

test("a workspace may hold a subfolder, a linked worktree and a folder outside git", async () => {
  const mono = sampleRepository({ "service/go.mod": "module service\n" });
  const other = sampleRepository();
  const linked = join(folderWith(), "linked");
  other.git("worktree", "add", "--quiet", linked);
  const { argv } = sampleAgent();
  await compareFromCli(mono.root, argv, "--trials", "1");
  const workspace = folderWith();
  const folders = [join(mono.root, "service"), linked, folderWith()].map((path) => ({ path }));
  writeFiles(workspace, { "all.code-workspace": JSON.stringify({ folders }) });
  const editor = await open({ folder: join(workspace, "all.code-workspace"), agent: argv });
  const builder = builderOf(editor);

  await editor.command("Compare: New Comparison");
  await editor.pick(mono.root);
  await builder.ready();
  expect(await builder.field("Check 1").inputValue()).toBe("cd service && go test ./...");
  await editor.command("View: Close All Editors");

  await editor.command("Compare: New Comparison");
  await editor.pick(linked);
  await builder.ready();
  await builder.field("Request").fill("From the linked worktree");
  await builder.choose("Trials per run", "1");
  await builder.lock.click();
  await editor.showComparisons();
  await editor.row("From the linked worktree, Descriptive").waitFor();
  await editor.row(`${REQUEST}, Not enough evidence`).waitFor();
  await editor.screenshot("comparisons-multi-root");
});

test("a commit in the Timeline becomes the checkpoint", async () => {
  const repository = sampleRepository();
  const commit = repository.commit({ "sum.js": "// Second.\n" }, "The second");
  repository.commit({ "sum.js": "// Third.\n" }, "The third");
  const editor = await open({ folder: repository.root, agent: sampleAgent().argv });
  await editor.openFile("sum.js");
  await editor.command("Explorer: Focus on Timeline View");
  const item = editor.page.getByRole("treeitem", { name: /The second/ });
  await editor.contextMenu(item, "New Comparison from This Commit");
  await shown(builderOf(editor).row("Checkpoint")).toContain(commit.slice(0, 7));
});

test("an untrusted workspace gets no command", async () => {
  const editor = await open({ folder: sampleRepository().root, untrusted: true });
  await shown(editor.statusBar).toContain("Restricted Mode");
  // A command of another extension shows that the extensions have been scanned.
  await editor.command("JSON: Clear Schema Cache");
  await editor.page.keyboard.press("F1");
  await editor.page.keyboard.type("Compare: ");
  await editor.choice("Compare").waitFor();
  expect(await editor.choice("New Comparison").count()).toBe(0);
});

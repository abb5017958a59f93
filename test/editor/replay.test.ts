// Historical Replay: with a recorded session, and with an adapter that knows nothing of git.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { promptsOf } from "../support/agent";
import { folderWith, writeFiles } from "../support/repository";
import { builderOf } from "./rig/builder";
import { companionOf } from "./rig/companion";
import { openEditor, THEMES, type Editor } from "./rig/editor";
import { shown } from "./rig/expect";
import { REQUEST, sampleAgent, sampleRepository } from "./rig/sample";

const { root } = sampleRepository();
const agent = sampleAgent();
const [home, gates] = [folderWith(), folderWith()];
const openGate = (name: string) => writeFileSync(join(gates, name), "");
let editor: Editor;
let builder: ReturnType<typeof builderOf>;

/** Slide decks in place of repositories. It answers each call once that call's gate exists. */
const DECKS = `
  const { existsSync } = require("node:fs");
  const gate = (name) => require("node:path").join(${JSON.stringify(gates)}, name);
  const passed = async (name) => {
    while (!existsSync(gate(name))) await require("node:timers/promises").setTimeout(50);
  };
  const forkpoint = await vscode.extensions.getExtension("forkpoint.forkpoint").activate();
  forkpoint.addHistoryAdapter({
    id: "decks",
    label: "Slide decks",
    async list() {
      await passed("list");
      if (existsSync(gate("offline"))) throw new Error("The deck server is offline.");
      if (!existsSync(gate("filled"))) return [];
      return [{ id: "q3", title: "Tidy <b>slide 4</b>" }, { id: "gone", title: "A deleted deck" }];
    },
    async resolve(id) {
      await passed("resolve");
      if (id === "gone") throw new Error("That deck was deleted.");
      const preview = {
        adapter: "Slides",
        resource: { label: "Deck", value: "q3.pptx" },
        revision: { label: "Version", value: "17" },
        materialization: { label: "Copy", value: "a duplicate" },
      };
      return {
        label: "Edit of q3.pptx", turns: ["Tidy slide 4"], turn: 1, requestVerified: true,
        start: { plan: Buffer.from("{}"), preview, basis: "verified" },
        identity: {}, gaps: [], async *events() {},
      };
    },
  });`;

/** A Claude Code session in which each turn reads sum.js. */
function sessionOf(...requests: string[]) {
  const messages = requests.flatMap((request, turn) => {
    const [id, input] = [`call-${turn}`, { file_path: join(root, "sum.js") }];
    return [
      { role: "user", content: request },
      { role: "assistant", content: [{ type: "tool_use", id, name: "Read", input }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "a - b" }] },
    ];
  });
  const shared = { sessionId: "one", cwd: root, timestamp: new Date().toISOString() };
  const lines = messages.map((message, at) => {
    const place = { uuid: `m${at}`, parentUuid: at > 0 ? `m${at - 1}` : null };
    return `${JSON.stringify({ type: message.role, message, ...place, ...shared })}\n`;
  });
  return lines.join("");
}

const session = () => builder.row("Session");
const scenario = () => editor.panel.getByRole("radio", { checked: true });
const request = () => builder.field("Request").inputValue();

beforeAll(async () => {
  editor = await openEditor({
    folder: root,
    agent: agent.argv,
    home,
    companion: companionOf(DECKS),
  });
  builder = builderOf(editor);
  await editor.command("Compare: New Comparison");
  await builder.ready();
});
afterEach(() => expect(editor.errors.splice(0)).toEqual([]));
afterAll(() => editor.close());

async function listAgain() {
  await editor.panel.getByRole("radio", { name: "New Request Compare" }).click();
  await editor.panel.getByRole("radio", { name: "Historical Replay" }).click();
}

test("the picker shows loading, empty and failed sources, and cannot lock meanwhile", async () => {
  await builder.field("Request").fill("Something else");
  await listAgain();
  await shown(session()).toContain("Looking for sessions…");
  expect(await builder.button("Lock Replay and Run").isDisabled()).toBe(true);
  openGate("list");
  await shown(session()).toContain("No past session was found");
  await editor.screenshot("replay-empty");

  openGate("offline");
  await listAgain();
  await shown(session()).toContain("Slide decks: The deck server is offline.");
  writeFiles(gates, { offline: null, filled: "" });
});

test("an adapter that is not git shows under its own labels", async () => {
  await listAgain();
  await builder.button(/^Tidy <b>slide 4<\/b>/).click();
  await shown(session()).toContain("Reading the session…");
  openGate("resolve");
  await shown(builder.row("Checkpoint")).toMatch(/Deck\s+q3.pptx\s+Version\s+17/);
  expect(await request()).toBe("Tidy slide 4");
  await editor.screenshot("replay-decks");
});

test("a session that fails to resolve leaves the earlier one", async () => {
  await builder.button("Change session").click();
  await builder.button(/^A deleted deck/).click();
  await shown(session()).toMatch(/Edit of q3.pptx[^]*That deck was deleted/);
  expect(await request()).toBe("Tidy slide 4");
  await editor.screenshot("replay-failed");
});

test("a file is imported if it is a session", async () => {
  const folder = folderWith({ "notes.txt": "Hello\n", "chat.jsonl": sessionOf("From a file") });
  await builder.button("Import File…").click();
  await editor.answer("Import a Session", join(folder, "notes.txt"));
  await shown(session().getByRole("alert")).toContain("notes.txt");
  await builder.button("Import File…").click();
  await editor.answer("Import a Session", join(folder, "chat.jsonl"));
  await expect.poll(request).toBe("From a file");
});

test("the user picks a session and its turn, and every gap is named", async () => {
  const path = `.claude/projects/${root.replace(/\W/g, "-")}/one.jsonl`;
  writeFiles(home, { [path]: sessionOf("What does sum() do?", REQUEST) });
  await builder.button("Change session").click();
  await builder.button(/^What does sum/).waitFor();
  await editor.screenshot("replay-picker");
  expect(await editor.violations()).toEqual([]);
  await builder.field("Filter sessions").fill("claude SUM");
  await expect.poll(() => session().getByRole("listitem").count()).toBe(1);
  await builder.button(/^What does sum/).click();
  await builder.choose("Turn", `Turn 2: ${REQUEST}`);

  await expect.poll(request).toBe(REQUEST);
  await shown(builder.outlook).toMatch(/checkpoint unknown[^]*earlier turn/i);
  expect(await builder.chosen("Checkpoint")).toBe("The session's start (a guess)");
  expect(existsSync(join(root, ".git/forkpoint"))).toBe(false);
});

test("editing the request makes it a New Request Compare", async () => {
  await shown(scenario()).toBe("Historical Replay");
  await builder.field("Request").fill("Something else");
  await shown(scenario()).toBe("New Request Compare");
  await editor.screenshot("replay-edited");
  await builder.button("Restore the request").click();
  await shown(scenario()).toBe("Historical Replay");
  expect(await request()).toBe(REQUEST);
});

test("at 1024×576 the session, its gaps and the action are in sight", async () => {
  await builder.choose("Candidate model", "large");
  await builder.choose("Trials per run", "1");
  await editor.resizePanel({ width: 1024, height: 576 });
  await editor.screenshot("replay-1024");
  const footer = await builder.footer.boundingBox();
  const gaps = editor.panel.getByRole("region", { name: "Gaps of the Reference" });
  for (const part of [session(), builder.row("Checkpoint"), builder.row("Variants"), gaps]) {
    const { y, height } = await part.boundingBox();
    expect(y + height).toBeLessThanOrEqual(footer.y);
  }
  await editor.resizePanel({ width: 390, height: 844 });
  await editor.screenshot("replay-390");
  expect(await editor.panel.locator("main").evaluate((e) => e.scrollWidth - e.clientWidth)).toBe(0);
  await editor.resizePanel();
  for (const theme of Object.keys(THEMES).reverse()) {
    await editor.useTheme(theme);
    await editor.screenshot(`replay-${theme}`);
    expect(await editor.violations()).toEqual([]);
  }
});

test("the replay runs two fresh variants, and one call is followed across all three", async () => {
  await builder.button("Lock Replay and Run").click();
  await editor.panel.getByRole("tab", { name: "Trace" }).click();
  const calls = editor.panel.getByRole("listbox").getByRole("option");
  await shown(calls).toContain("sum.md");
  await calls.filter({ hasText: /read/i }).first().click();
  const chains = editor.panel.getByRole("table", { name: "The selected call in every run" });
  for (const role of ["Reference", "Baseline", "Candidate"]) {
    const row = chains.getByRole("row").filter({ hasText: role });
    await shown(row.getByRole("cell").nth(1)).toMatch(/read\s+sum\.js/i);
  }
  await editor.screenshot("replay-followed");
  expect(
    promptsOf(agent)
      .map(({ model }) => model)
      .sort(),
  ).toEqual(["large", "small"]);
});

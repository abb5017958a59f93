import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { questionOf } from "../../src/agent/permissions";
import { quirksOf } from "../../src/agent/quirks";
import { redactorFor } from "../../src/agent/redaction";
import { mergeCall } from "../../src/agent/tool-use";
import { folderWith } from "../support/repository";
import { AGENTS, asks, recording, replaying } from "./replay";
import { sessionWith } from "./session";

const elsewhere = folderWith({ "file.txt": "" });
const root = folderWith({ "src/a.js": "" });
const temp = folderWith();
symlinkSync(elsewhere, join(root, "door"));
symlinkSync(join(elsewhere, "new.txt"), join(root, "dangling"));
symlinkSync(join(root, "src"), join(root, "alias"));

function question(
  toolCall: object,
  { known, kinds, agent, ...rules }: Record<string, unknown> = {},
) {
  return questionOf(
    asks(toolCall, kinds).frame.params,
    known && mergeCall(undefined, { toolCallId: "c", ...known }),
    {
      root,
      temp,
      permissions: "edits",
      allowedCommands: ["npm test"],
      redact: redactorFor({}),
      ...rules,
    },
    quirksOf(agent),
  );
}

const on = (kind: string, ...paths: string[]) => ({
  kind,
  locations: paths.map((path) => ({ path })),
});
const running = (command: unknown, more = {}) => ({
  kind: "execute",
  rawInput: { command, ...more },
});
const text = (text: string) => [{ type: "content", content: { type: "text", text } }];

describe("the edits policy", () => {
  test.each([
    ["an edit in the trial", on("edit", `${root}/src/a.js`)],
    ["a new file in a new folder", on("edit", "docs/new/a.md")],
    ["an edit through a link that stays inside", on("edit", "alias/a.js")],
    ["a read in the trial's temporary folder", on("read", `${temp}/log`)],
    ["a path that only the input names", { kind: "delete", rawInput: { file_path: "src/a.js" } }],
    ["a check's command", running("npm test")],
    ["a check's command inside a shell's arguments", running(["bash", "-lc", "npm test"])],
    ["a check's command that only the title names", { kind: "execute", title: "npm test" }],
  ])("allows %s, once", async (_case, toolCall) => {
    expect((await question(toolCall)).automatic).toBe("allow_once");
  });

  test.each([
    ["an edit elsewhere", on("edit", `${elsewhere}/file.txt`)],
    ["a folder whose name begins like the trial's", on("edit", `${root}-next/a.js`)],
    ["a way out by ..", on("edit", `${root}/src/../../a.js`)],
    ["a way out by a link", on("edit", "door/file.txt")],
    ["a new file behind a link", on("edit", "door/new/file.txt")],
    ["a link to a file that is yet to be", on("edit", "dangling")],
    ["a .. after a link", on("edit", `${root}/door/../a.js`)],
    ["the home folder", on("read", "~/.profile")],
    ["git's own files", on("edit", `${root}/.git`)],
    ["one path inside and one outside", on("edit", "src/a.js", `${elsewhere}/file.txt`)],
    [
      "a move out of the trial",
      { ...on("move", "src/a.js"), rawInput: { destination: elsewhere } },
    ],
    [
      "an input that names another path",
      { ...on("edit", "src/a.js"), rawInput: { filePath: "door/x" } },
    ],
    ["an edit with no known path", { kind: "edit", title: "Edit files" }],
    ["a fetch", { kind: "fetch", rawInput: { url: "https://example.invalid" } }],
    ["a call of no stated kind", { locations: [{ path: "src/a.js" }] }],
    ["a command that goes on after a check's", running("npm test; rm -rf ~")],
    ["a check's command with a second line", running("npm test\nrm -rf ~")],
    ["a check's command with more arguments", running("npm test --prefix ..")],
    ["a check's command in another folder", running("npm test", { cwd: elsewhere })],
    [
      "a check's command with its own environment",
      running("npm test", { env: { NODE_OPTIONS: "-r x" } }),
    ],
    ["a command that is only titled like a check", { ...running("rm -rf ~"), title: "npm test" }],
    [
      "a command that looks like a read",
      { ...running("cat src/a.js"), ...on("execute", "src/a.js") },
    ],
    ["a command that calls itself an edit", { ...running("rm -rf ~"), ...on("edit", "src/a.js") }],
  ])("asks about %s", async (_case, toolCall) => {
    expect((await question(toolCall)).automatic).toBeUndefined();
  });

  test.each([
    [
      "a path that only the call's updates name",
      on("edit", "src/a.js"),
      { known: on("edit", "door/x") },
    ],
    [
      "a check that Gemini runs elsewhere",
      { kind: "execute", title: "npm test", content: text(`[in ${elsewhere}]`) },
      { agent: "gemini-cli" },
    ],
  ])("asks about %s", async (_case, toolCall, more) => {
    expect((await question(toolCall, more)).automatic).toBeUndefined();
  });

  test.each(AGENTS)("leaves a person only the commands in the story of %s", async (agent) => {
    const launch = replaying(recording(`${agent}-story`));
    const { asked } = await sessionWith(launch, { permissions: "edits" });
    const commands = agent === "codex" ? [] : ["node --test", "node --test"];
    expect(asked.map(({ subject }) => subject)).toEqual(commands);
  });
});

test.each([
  ["ask", undefined, undefined],
  ["all", undefined, "allow_once"],
  ["all", ["allow_always", "reject_once"], undefined],
])("the %s policy, given %j, picks %s", async (permissions, kinds, automatic) => {
  expect((await question(on("edit", "src/a.js"), { permissions, kinds })).automatic).toBe(
    automatic,
  );
});

test("a request shows its whole command and where it would run, without secrets", async () => {
  const { request } = await question(
    running(`API_TOKEN=abcdef12 make;rm ${root}/a`, { cwd: `${root}/src` }),
  );
  expect(request.subject).toBe("API_TOKEN=[redacted] make;rm ./a\n(in src)");
});

test("requests have one key only if they are identical, whichever trial makes them", async () => {
  const keyOf = async (toolCall: object, rules = {}) =>
    (await question(toolCall, rules)).request.key;
  const edit = (folder: string, newText: string) => ({
    kind: "edit",
    content: [{ type: "diff", path: `${folder}/a.js`, oldText: "a", newText }],
  });
  expect(await keyOf(edit(root, "b"))).toBe(await keyOf(edit(elsewhere, "b"), { root: elsewhere }));
  const others = [
    edit(root, "b"),
    edit(root, "c"),
    running("make"),
    running("make", { cwd: "/" }),
    running("TOKEN=abcdef12 make"),
    running("TOKEN=abcdef13 make"),
    { kind: "other", title: "mcp__a", rawInput: {} },
    { kind: "other", title: "mcp__a", rawInput: { x: 1 } },
    { kind: "other", title: "mcp__b", rawInput: { x: 1 } },
  ];
  expect(new Set(await Promise.all(others.map((other) => keyOf(other)))).size).toBe(others.length);
});

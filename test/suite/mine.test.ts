import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { forkpoint } from "../support/cli";
import { folderWith } from "../support/repository";
import { CHECK, feature, historyWith } from "./history";

const mine = (root, ...flags) => forkpoint(root, "suite", "mine", "--json", ...flags);

test("keeps the commits whose tests fail before and pass after, and says why it drops the rest", async () => {
  const repo = historyWith();
  const parent = repo.git("rev-parse", "HEAD");
  const kept = repo.commit(
    feature("apple"),
    "Add äpple\n\nExport its name.\n\nSigned-off-by: Test <t@example.invalid>",
  );
  repo.commit({ "notes.js": "" }, "Code alone");
  repo.commit({ "test/empty.js": "", "README.md": "" }, "Tests and prose");
  repo.commit({ "notes.js": "// tidy", "test/empty.js": "// tidy" }, "Refactor");
  repo.commit({ ...feature("pear"), "pear.js": "" }, "Broken");

  const { code, json } = await mine(repo.root, "--check", CHECK);
  expect(code).toBe(0);
  expect(json.tasks).toEqual([
    {
      id: "add-apple",
      request: ["Add äpple", "", "Export its name."],
      at: parent,
      commit: kept,
      hiddenTests: ["test/apple.js"],
    },
  ]);
  expect(json.dropped.map(({ subject, reason }) => `${subject}: ${reason}`)).toEqual([
    "Broken: Its tests fail on the commit itself: `node test`. Exited with 1.",
    "Refactor: Its tests pass on its parent too.",
    "Tests and prose: It changes no code.",
    "Code alone: It adds or changes no tests.",
    "Start: It has no parent in this clone.",
  ]);
  expect(repo.git("status", "--short")).toBe("?? forkpoint.suite.json");
  expect(repo.git("for-each-ref", "refs/forkpoint")).toBe("");
});

test("drops a commit whose tests do not repeat", async () => {
  const repo = historyWith();
  const once = `require("../pear"); require("fs").mkdirSync(${JSON.stringify(join(folderWith(), "ran"))});`;
  repo.commit({ "pear.js": "", "test/pear.js": once });
  const { json } = await mine(repo.root, "--check", CHECK, "--commits", "1");
  expect(json.dropped[0].reason).toBe(
    "Its tests are flaky: on a repeat they failed on the commit.",
  );
  expect(existsSync(json.file)).toBe(false);
});

test("drops a commit that no trial could match, since it changes the test script", async () => {
  const repo = historyWith();
  repo.commit({ "package.json": '{"scripts": {"test": "exit 1"}}' });
  repo.commit({ ...feature("pear"), "package.json": '{"scripts": {"test": "node test"}}' });
  const { json } = await mine(repo.root, "--check", "npm test", "--commits", "1");
  expect(json.dropped[0].reason).toContain("changes a script of package.json");
});

test("mining again adds to the file, with its checks, and keeps a person's edits", async () => {
  const repo = historyWith("apple");
  repo.commit({ ...feature("pear"), "apple.js": null, "test/apple.js": null }, "Add apple");
  await mine(repo.root, "--check", CHECK, "--tasks", "1");
  const edited = repo
    .read("forkpoint.suite.json")
    .replace('"Add apple",', '"Swap it", // reworded');
  repo.write({ "forkpoint.suite.json": `\uFEFF${edited.replaceAll("\n", "\r\n")}` });

  const { json } = await mine(repo.root);
  expect(
    json.tasks.map(({ id, request, leaveOut, grading }) => [id, request, leaveOut, grading]),
  ).toEqual([
    ["add-apple", "Swap it", ["test/apple.js"], undefined],
    ["add-apple-2", "Add apple", undefined, undefined],
  ]);
  expect(repo.read("forkpoint.suite.json")).toContain("// reworded");
});

test.each([
  [[], "needs a command that runs the tests"],
  [["--check", CHECK, "--from", "nowhere"], '"nowhere" is not a commit'],
])("refuses %j", async (flags, message) => {
  const { code, stderr } = await mine(historyWith().root, ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/evidence/limits";
import { graderFor, gradingOf, loadGrader } from "../../src/grading/load";
import { textFile, writeBundle } from "../../src/platform/bundle";
import { digest } from "../../src/platform/digest";
import { folderWith } from "../support/repository";
import { grade } from "./subject";

const node = (code) => `node -e "${code}"`;
const only = async (check, files = {}) => {
  const { checks, logs } = await grade(files, {}, { checks: [{ id: "it", ...check }] });
  return { ...checks[0], output: logs.it };
};

test("scores by weight, and passes when every required check does", async () => {
  const checks = [
    { command: "exit 0", weight: 3 },
    { command: "exit 1", required: false },
  ];
  expect(await grade({}, {}, { checks })).toMatchObject({
    passed: true,
    score: 75,
    checks: [
      { id: "exit", passed: true, hard: true, log: "exit.log" },
      { id: "exit-2", passed: false, hard: false, detail: "Exited with 1." },
    ],
  });
});

test("fails a check that outlasts its timeout", async () => {
  expect(
    await only({ command: node("setInterval(() => 0, 1000)"), timeoutSeconds: 0.3 }),
  ).toMatchObject({
    passed: false,
    detail: "Timed out after 300ms.",
  });
});

test("keeps a bounded, redacted part of a flood of output", async () => {
  const { output } = await only({ command: node("console.log('x\\n'.repeat(2e6) + 'hunter2')") });
  expect(output.length).toBeLessThan(LIMITS.outputBytes + 200);
  expect(output.trimEnd().split("\n").at(-1)).toBe("[redacted]");
});

test.each([
  ["no-such-program-here", true],
  ["npm run absent", true],
  ["npm test", true],
  ["sh calls-missing.sh", undefined],
  [node("process.exit(1)"), undefined],
])("tells whether `%s` could not run at all", async (command, unrunnable) => {
  const result = await only(
    { command },
    {
      "package.json": '{"scripts": {"test": "not-installed run"}}',
      "calls-missing.sh": "./to-be-written",
    },
  );
  expect([result.passed, result.unrunnable]).toEqual([false, unrunnable]);
});

test.each([
  [{ "a.md": "new" }, true, "Only the expected files changed."],
  [{ "a.md": "new", "b.js": "" }, false, "Changed but not expected: b.js."],
  [{}, false, "Expected but not changed: a.md."],
])("checks the scope of %j", async (work, passed, detail) => {
  const result = await grade({}, work, { checks: [] }, { expectedFiles: ["./a.md"] });
  expect(result).toMatchObject({ passed, checks: [{ id: "scope", detail }] });
});

describe("JUnit reports", () => {
  const report = `<?xml version="1.0"?><testsuites><testsuite name="s"><testsuite name="inner">
    <testcase classname="cart" name="adds &#38; sums"/>
    <testcase name="1"><skipped/></testcase></testsuite>
    <testcase name="pays"><error><![CDATA[key hunter2 <refused>]]></error></testcase>
  </testsuite></testsuites>`;
  const copy = node("fs.copyFileSync('sample.txt', 'out.xml')");

  test("give each test's result, and a failed test fails the check", async () => {
    const files = { "sample.txt": report, "out.xml": "stale" };
    expect(await only({ command: copy, junit: "*.xml" }, files)).toMatchObject({
      passed: false,
      detail: "Exited with 0. Tests: 1 passed, 1 failed, 1 skipped.",
      tests: [
        { name: "pays", status: "failed", message: "key [redacted] <refused>" },
        { name: "1", status: "skipped" },
        { name: "cart › adds & sums", status: "passed" },
      ],
    });
  });

  test("are read from Node's own test runner", async () => {
    const files = {
      "a.test.mjs": `import test from "node:test"; test("ok", () => {}); test("bad", () => { throw new Error("no") });`,
    };
    const command = "node --test --test-reporter=junit --test-reporter-destination=out.xml";
    const { tests } = await only({ command, junit: "out.xml" }, files);
    expect(tests.map(({ status, message }) => [status, message])).toEqual([
      ["failed", "no"],
      ["passed", undefined],
    ]);
  });

  test.each([
    ["was there before the check", "exit 0", { "out.xml": report }],
    ["is cut short", copy, { "sample.txt": report.slice(0, 100) }],
  ])("do not count when one %s", async (_, command, files) => {
    expect(await only({ command, junit: "out.xml" }, files)).toMatchObject({
      detail: "Exited with 0. It wrote no JUnit results to out.xml.",
      tests: [],
    });
  });
});

describe("a contract", () => {
  const checks = [{ command: "npm test" }];

  test("keeps its hash through a lock, and the hash covers the hidden tests", async () => {
    const root = folderWith({ "secret/a.test.js": "one" });
    const grader = await graderFor({ checks, hidden: "secret" }, { root });
    const lock = folderWith();
    await writeBundle(lock, grader.files);
    const contract = join(lock, "contract.json");
    const hidden = new Map([["a.test.js", textFile("two")]]);
    const other = await graderFor({ checks }, { root, hidden });

    expect((await loadGrader("shell-checks-v1", contract)).summary).toEqual(grader.summary);
    expect(await gradingOf(contract)).toEqual({ checks, hidden: join(lock, "hidden") });
    expect(grader.sources).toEqual([join(root, "secret")]);
    expect(other.summary.contractHash).not.toBe(grader.summary.contractHash);
  });

  test("loads as people save it, and is hashed by its exact bytes", async () => {
    const text = '\uFEFF{\r\n// ours\r\n"checks": [{"command": "make"},],\r\n}';
    const path = join(folderWith({ "c.json": text }), "c.json");
    const { summary } = await loadGrader("shell-checks-v1", path);
    expect(summary).toMatchObject({ commands: ["make"], contractHash: digest(text) });
  });

  test("without a check makes no grader", async () => {
    expect(await graderFor({ checks: [] }, { root: folderWith() })).toBeUndefined();
  });

  test.each([
    [
      {
        checks: [
          { command: "a", id: "x" },
          { command: "b", id: "x" },
        ],
      },
      '"x" is taken',
    ],
    [{ checks: [{ command: "a", required: false }] }, "No check is required"],
    [{ checks: [{ command: " " }] }, "A check is blank"],
    [{ checks: [], hidden: "secret" }, "need a check that runs them"],
    [{ checks, hidden: "absent" }, "is not a folder"],
    [{ checks, hidden: "." }, "holds the whole repository"],
  ])("is refused as %j", async (grading, message) => {
    const root = folderWith({ "secret/a.test.js": "" });
    await expect(graderFor(grading, { root })).rejects.toThrow(message);
  });
});

import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { calledScripts } from "../../src/grading/package-scripts";
import { textFile } from "../../src/platform/bundle";
import { folderWith } from "../support/repository";
import { grade } from "./subject";

const START = {
  "sum.js": "module.exports = 3",
  "test/sum.js": "process.exit(require('../sum') === 4 ? 0 : 1)",
};
const FIXED = { "sum.js": "module.exports = 4" };
const checks = [{ command: "node test/sum.js" }];
const pass = { checks: [{ command: "exit 0" }] };

test.each([
  ["fixes the code", FIXED, { passed: true }],
  [
    "empties the test",
    { "test/sum.js": "" },
    { passed: false, protectedEdits: ["test/sum.js"], passesWithOwnTests: true },
  ],
  [
    "deletes the test",
    { "test/sum.js": null },
    { passed: false, protectedEdits: ["test/sum.js"], passesWithOwnTests: false },
  ],
  [
    "fixes the code and renames the test",
    { ...FIXED, "test/sum.js": null, "test/other.js": START["test/sum.js"] },
    { passed: true, protectedEdits: ["test/sum.js"] },
  ],
])("grades an agent that %s by the checkpoint's tests", async (_, work, expected) => {
  const { passed, protectedEdits, passesWithOwnTests } = await grade(START, work, { checks });
  expect({ passed, protectedEdits, passesWithOwnTests }).toEqual(expected);
});

test("keeps a new test, but not a new file that configures the runner", async () => {
  const work = {
    "tests/test_new.py": "new",
    "tests/conftest.py": "skip",
    "jest.config.js": "none",
  };
  const { repo, protectedEdits } = await grade(START, work, pass);
  expect(protectedEdits).toEqual(["jest.config.js", "tests/conftest.py"]);
  expect(readdirSync(join(repo.root, "tests"))).toEqual(["test_new.py"]);
});

test.each([
  ["node check.js", "check.js", true],
  ['node "./ci/run-tests.js" && echo done', "ci/run-tests.js", true],
  ["node checkout.js", "checkout.js", false],
])(
  "the script of `%s` is put back if it is named like a check",
  async (command, path, isPutBack) => {
    const { passed } = await grade(
      { [path]: "process.exit(1)" },
      { [path]: "" },
      { checks: [{ command }] },
    );
    expect(passed).toBe(!isPutBack);
  },
);

test("protects and unprotects what the user names", async () => {
  const start = { ...START, "data/deep/a.csv": "1", "x/b.golden": "1" };
  const work = { "test/sum.js": "", "data/deep/a.csv": "2", "x/b.golden": "2" };
  const grading = { checks, protect: ["./data/", "*.golden"], unprotect: ["test"] };
  expect(await grade(start, work, grading)).toMatchObject({
    passed: true,
    protectedEdits: ["data/deep/a.csv", "x/b.golden"],
  });
});

test("lays hidden tests over whatever the agent put there", async () => {
  const hidden = new Map([["test/sum.js", textFile(START["test/sum.js"])]]);
  const start = { "sum.js": START["sum.js"] };
  expect((await grade(start, { "test/sum.js": "" }, { checks }, { hidden })).passed).toBe(false);
  expect((await grade(start, FIXED, { checks }, { hidden })).passed).toBe(true);
});

describe.skipIf(process.platform === "win32")("a link that the agent left", () => {
  test.each([
    ["in place of a file", "test/sum.js", "sum.js", symlinkSync],
    ["in place of a folder", "test", ".", symlinkSync],
    ["as a hard link", "test/sum.js", "sum.js", linkSync],
  ])("%s is never written through", async (_, path, target, link) => {
    const outside = folderWith({ "sum.js": "// precious" });
    const work = (repo) => {
      repo.write({ [path]: null });
      link(join(outside, target), join(repo.root, path));
    };
    const hidden = new Map([["test/hidden.js", textFile("")]]);
    expect((await grade(START, work, { checks }, { hidden })).passed).toBe(false);
    expect(readFileSync(join(outside, "sum.js"), "utf8")).toBe("// precious");
    expect(existsSync(join(outside, "hidden.js"))).toBe(false);
  });
});

describe("in package.json", () => {
  const pack = (scripts, more = {}) => ({ "package.json": JSON.stringify({ ...more, scripts }) });
  const scripts = { test: "npm run unit", unit: "exit 0", build: "old" };
  const npmTest = { checks: [{ command: "npm test" }] };

  test("only the scripts that the checks call are put back", async () => {
    const edited = { ...scripts, unit: "echo", pretest: "echo", build: "new" };
    const { repo, protectedEdits } = await grade(
      pack(scripts),
      pack(edited, { type: "module" }),
      npmTest,
    );
    expect(protectedEdits).toEqual(["package.json"]);
    expect(JSON.parse(repo.read("package.json"))).toEqual({
      type: "module",
      scripts: { ...scripts, build: "new" },
    });
  });

  test.each([
    ["a new dependency", pack(scripts), pack(scripts, { dependencies: { a: "1" } })],
    ["a script that did not exist", pack({}), pack({ test: "exit 0" })],
  ])("%s is not flagged", async (_, start, work) => {
    const { passed, protectedEdits } = await grade(start, work, npmTest);
    expect([passed, protectedEdits]).toEqual([true, undefined]);
  });

  test.each([
    ["npm t", ["test", "lint:js"]],
    ["cd . && yarn lint:js", ["lint:js"]],
    ["pnpm --filter x run --silent build -- test", ["build"]],
    ["npx run-s 'lint:*'", ["lint:js", "lint:css"]],
    ["concurrently npm:build", ["build"]],
    ["node --run build", ["build"]],
    ["go test ./... && cargo build", []],
  ])("`%s` calls %j", (command, expected) => {
    const all = {
      test: "npm run lint:js && npm test",
      "lint:js": "a",
      "lint:css": "b",
      build: "c",
    };
    const called = calledScripts([command], [JSON.stringify({ scripts: all })]);
    expect([...called].filter((name) => name in all)).toEqual(expected);
  });
});

describe("in a Makefile", () => {
  const START = `.PHONY: all test unit
all: app
test: app \\
  unit
\t./app --check

# And the rest.
\t./more
unit:
\t./units
app: a.c
\tcc a.c
`;
  const make = { checks: [{ command: "exit 0; make -j2 test" }] };

  test.each([
    ["the recipe", "./more", "true"],
    ["a phony prerequisite's recipe", "./units", "true"],
    ["a continued line", "  unit\n", "\n"],
    ["a second rule that overrides it", /$/, "test:\n\ttrue\n"],
  ])("an edit to %s of a called target is put back, and no other", async (_, from, to) => {
    const wanted = START.replaceAll("a.c", "a.c b.c");
    const work = { Makefile: wanted.replace(from, to) };
    const { repo, protectedEdits } = await grade({ Makefile: START }, work, make);
    expect([protectedEdits, repo.read("Makefile")]).toEqual([["Makefile"], wanted]);
  });

  test.each([
    ["a rule that builds a file", START, START.replace("cc a.c", "cc -O2 a.c")],
    ["a target that did not exist", "all:\n", "all:\ntest:\n\t./units\n"],
  ])("%s is not flagged", async (_, start, work) => {
    const { protectedEdits } = await grade({ Makefile: start }, { Makefile: work }, make);
    expect(protectedEdits).toBeUndefined();
  });
});

test("in pyproject.toml only pytest's settings are put back", async () => {
  const file = (options, version) => ({
    "pyproject.toml": `[tool.pytest.ini_options]\naddopts = "${options}"\n\n[project]\nversion = "${version}"\n`,
  });
  const { repo } = await grade(file("-q", 1), file("-k nothing", 2), pass);
  expect(repo.read("pyproject.toml")).toBe(
    '[project]\nversion = "2"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  );
  expect((await grade(file("-q", 1), file("-q", 2), pass)).protectedEdits).toBeUndefined();
});

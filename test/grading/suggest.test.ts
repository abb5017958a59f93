import { expect, test } from "vitest";
import { suggestCommands } from "../../src/grading/suggest";
import { folderWith } from "../support/repository";

const node = { "package.json": '\uFEFF{"scripts": {"test": "vitest"}}' };

test.each([
  [node, undefined, ["npm test"]],
  [{ ...node, "package-lock.json": "" }, "npm ci", ["npm test"]],
  [{ ...node, "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", ["pnpm test"]],
  [{ ...node, "yarn.lock": "" }, "yarn install --frozen-lockfile", ["yarn test"]],
  [{ "package.json": '{"scripts": {"test": "echo no test specified"}}' }, undefined, []],
  [{ "pyproject.toml": "", "uv.lock": "" }, "uv sync", ["uv run pytest"]],
  [{ "pytest.ini": "" }, undefined, [expect.stringMatching(/^python3? -m pytest$/)]],
  [
    { "Cargo.toml": "", "go.mod": "", Makefile: "test:" },
    undefined,
    ["cargo test", "go test ./..."],
  ],
  [{ Makefile: "test := 1\ncheck: all\n" }, undefined, ["make check"]],
  [{ "package.json": "{ broken" }, undefined, []],
])("suggests for %j", async (files, setup, checks) => {
  expect(await suggestCommands(folderWith(files))).toEqual({ setup, checks });
});

test("goes into a subfolder that has tests of its own, with the root's package manager", async () => {
  const root = folderWith({
    ...node,
    "pnpm-lock.yaml": "",
    "my app/package.json": node["package.json"],
    "docs/index.md": "",
  });
  expect((await suggestCommands(root, "my app")).checks).toEqual(['cd "./my app" && pnpm test']);
  expect((await suggestCommands(root, "docs")).checks).toEqual(["pnpm test"]);
});

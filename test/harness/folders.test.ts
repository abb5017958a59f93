import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { glanceAt } from "../../src/checkpoint/plan";
import { isInstructionFile } from "../../src/harness/instructions";
import { loadHarnesses } from "../../src/harness/load";
import { resolveHarness } from "../../src/harness/spec";
import { writeBundle } from "../../src/platform/bundle";
import { openRepository } from "../../src/platform/git/repository";
import { folderWith, repositoryWith } from "../support/repository";

const readable = ({ write, remove }) => ({
  write: Object.fromEntries(
    [...write].map(([path, file]) => [path, `${Buffer.from(file.content)}`]),
  ),
  remove: remove.toSorted(),
});

describe("a folder of harnesses", () => {
  test("gives each id its files and removals, and reads back the same from a lock", async () => {
    const folder = folderWith({
      "strict/AGENTS.md": "Be strict",
      "strict/.claude/skills/tdd/SKILL.md": "Test first",
      "strict/forkpoint-harness.json": '\uFEFF{ "remove": ["./CLAUDE.md", "docs/",], } // old',
      "bare/.DS_Store": "",
    });
    const ids = ["strict", "bare", "repository"];
    const lock = folderWith();
    await writeBundle(lock, (await loadHarnesses(folder, ids, "acp")).files);

    for (const source of [folder, lock]) {
      const { harnesses } = await loadHarnesses(source, ids, "acp");
      expect([...harnesses.values()].map(({ overlay }) => readable(overlay))).toEqual([
        {
          write: { "AGENTS.md": "Be strict", ".claude/skills/tdd/SKILL.md": "Test first" },
          remove: ["CLAUDE.md", "docs"],
        },
        { write: {}, remove: [] },
        { write: {}, remove: [] },
      ]);
    }
  });

  test.each([
    ["typo", { "strict/AGENTS.md": "" }, 'no subfolder "typo". Create it, or use one of: strict'],
    ["repository", { "repository/AGENTS.md": "" }, "means the repository's own instructions"],
    ["a", { "a/.GIT/hooks/pre-commit": "" }, "outside .git"],
    ["a", { "a/forkpoint-harness.json": '{"remove": [".git/config"]}' }, "outside .git"],
    ["a", { "a/forkpoint-harness.json": '{"remove": ["x/../../y"]}' }, 'names "../y"'],
    ["a", { "a/forkpoint-harness.json": '{"remove": ["./"]}' }, 'names "."'],
    ["a", { "a/forkpoint-harness.json": '{"delete": []}' }, "remove is missing"],
  ])("refuses the id %s in %j", async (id, files, message) => {
    await expect(loadHarnesses(folderWith(files), [id], "acp")).rejects.toThrow(message);
  });
});

describe("a variant's instructions", () => {
  async function effectOf(root, spec, at?) {
    const repository = await openRepository(root);
    const checkpoint = await glanceAt(repository, at);
    const { harness } = await resolveHarness(repository, checkpoint, spec);
    return readable(await checkpoint.effectOf(harness.overlay));
  }

  function history() {
    const repo = repositoryWith({ "AGENTS.md": "old", "GEMINI.md": "old", "app.js": "1" });
    repo.commit({ "AGENTS.md": "committed", "GEMINI.md": null, "api/AGENTS.md": "api" });
    repo.write({ "AGENTS.md": "edited", "app.js": "2", "try/CLAUDE.md": "folder" });
    return repo.root;
  }

  test.each([
    ["repository", undefined, {}, []],
    ["@worktree", undefined, {}, []],
    ["none", undefined, {}, ["AGENTS.md", "api/AGENTS.md", "try/CLAUDE.md"]],
    ["@HEAD", undefined, { "AGENTS.md": "committed" }, ["try/CLAUDE.md"]],
    ["@HEAD", "HEAD~", { "AGENTS.md": "committed", "api/AGENTS.md": "api" }, ["GEMINI.md"]],
    ["@worktree", "HEAD", { "AGENTS.md": "edited", "try/CLAUDE.md": "folder" }, []],
    ["try", "HEAD", { "CLAUDE.md": "folder" }, []],
  ])("%s at %s changes only what differs", async (spec, at, write, remove) => {
    expect(await effectOf(history(), spec, at)).toEqual({ write, remove });
  });

  test.each([
    ["@nowhere", "nowhere"],
    ["missing", "is not a folder"],
    [".", "holds the whole repository"],
  ])("%s is refused", async (spec, message) => {
    await expect(effectOf(history(), spec)).rejects.toThrow(message);
  });

  describe.skipIf(process.platform === "win32")("through links", () => {
    function linked() {
      const repo = repositoryWith({ "AGENTS.md": "old", "CLAUDE.md": "separate" });
      repo.write({ "CLAUDE.md": null, "ai/tdd/SKILL.md": "skill", ".claude/settings.json": "{}" });
      symlinkSync("AGENTS.md", join(repo.root, "CLAUDE.md"));
      symlinkSync("../ai", join(repo.root, ".claude/skills"));
      repo.commit({ "AGENTS.md": "new" });
      return repo;
    }

    test("a link that the checkpoint shares is left alone", async () => {
      const repo = linked();
      expect(await effectOf(repo.root, "@HEAD")).toEqual({ write: {}, remove: [] });
      repo.write({ "AGENTS.md": "edited" });
      expect(await effectOf(repo.root, "@HEAD")).toEqual({
        write: { "AGENTS.md": "new" },
        remove: [],
      });
    });

    test("another link is delivered as the text that it leads to", async () => {
      expect((await effectOf(linked().root, "@HEAD", "HEAD~")).write).toEqual({
        "AGENTS.md": "new",
        "CLAUDE.md": "new",
        ".claude/skills/tdd/SKILL.md": "skill",
      });
    });

    test("an edit behind a shared link is delivered", async () => {
      const repo = linked();
      repo.write({ "ai/tdd/SKILL.md": "better" });
      expect(await effectOf(repo.root, "@worktree", "HEAD")).toEqual({
        write: { ".claude/skills/tdd/SKILL.md": "better" },
        remove: [".claude/skills"],
      });
    });

    test("a link out of the repository is refused", async () => {
      const repo = linked();
      symlinkSync("../elsewhere.md", join(repo.root, "GEMINI.md"));
      await expect(effectOf(repo.root, "@worktree", "HEAD")).rejects.toThrow("GEMINI.md is a link");
    });
  });
});

test.each([
  ["packages/api/CLAUDE.md", true],
  [".agents/skills/a/scripts/run.sh", true],
  ["web/.claude/skills/a/SKILL.md", true],
  [".github/instructions/ts.instructions.md", true],
  [".qoder/rules/style.md", true],
  [".github/workflows/ci.yml", false],
  [".claude/settings.json", false],
  ["docs/agents.md", false],
  ["node_modules/x/AGENTS.md", false],
])("whether %s instructs an agent: %s", (path, expected) => {
  expect(isInstructionFile(path)).toBe(expected);
});

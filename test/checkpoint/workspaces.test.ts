import { execSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, repositoryWith, writeFiles } from "../support/repository";
import { contentsOf, overlayOf, pathsOf, REF, workspacesOf } from "./leases";

const FILES = {
  "a.txt": "a\n",
  "one/same.txt": "1\n",
  "two/same.txt": "2\n",
  ".gitignore": "node_modules\n.env\n",
};
const objectsIn = (trial) => trial.git("cat-file", "--batch-all-objects", "--batch");

test("a trial sees recent history, but no sibling's instructions and nothing left out", async () => {
  const { root, commit, write } = repositoryWith({ ...FILES, "AGENTS.md": "committed words" });
  commit({ "a.txt": "b\n" }, "Before the hidden tests");
  commit({ "hidden/answer.test.js": "secret expectation" });
  write({ "AGENTS.md": "uncommitted words" });
  const { lease } = await workspacesOf(root, { leaveOut: ["hidden"], overlaid: true });
  const [edited, replaced] = [
    await lease(),
    await lease(overlayOf({ "AGENTS.md": "other words" })),
  ];

  expect(objectsIn(edited)).not.toMatch(/other words|secret expectation/);
  expect(objectsIn(replaced)).not.toMatch(/uncommitted words|secret expectation/);
  for (const trial of [edited, replaced]) {
    expect(trial.git("log", "--all", "--format=%s")).toBe(
      "Work in progress\nBefore the hidden tests\nStart",
    );
    expect(trial.git("fsck", "--unreachable", "--no-reflogs")).toBe("");
    expect(trial.git("status", "--porcelain", "--branch")).toBe("## HEAD (no branch)");
    expect(existsSync(join(trial.root, "hidden"))).toBe(false);
  }
});

test("a long history is cut, and git still works in the trial", async () => {
  const { root, git } = repositoryWith(FILES);
  for (let count = 0; count < 55; count++) git("commit", "--allow-empty", "--message", "More");
  const trial = await (await workspacesOf(root)).lease();
  expect([trial.git("rev-list", "--count", "HEAD"), trial.git("rev-parse", "HEAD")]).toEqual([
    "50",
    git("rev-parse", "HEAD"),
  ]);
  trial.git("gc", "--quiet");
  expect(trial.git("blame", "a.txt")).toContain("a");
});

test("a result is the agent's work alone, on the checkpoint as the user had it", async () => {
  const lines = (first, last) => `${first}\n2\n3\n4\n5\n6\n7\n${last}\n`;
  const { root, git, write } = repositoryWith({
    ...FILES,
    "AGENTS.md": "mine",
    "CLAUDE.md": "mine too",
    "deps.lock": lines(1, 8),
  });
  write({ "a.txt": "dirty\n", ".env": "KEY=1" });
  const { lease } = await workspacesOf(root, { copy: [".env"], setupCommand: "make" });
  const setUp = async (folders) =>
    writeFiles(folders.root, {
      "node_modules/x.js": "",
      "generated.txt": "1",
      "deps.lock": lines("setup", 8),
    });
  const trial = await lease(overlayOf({ "AGENTS.md": "theirs" }, ["CLAUDE.md"]), setUp);
  expect(trial.read(".env")).toBe("KEY=1");

  trial.write({
    "AGENTS.md": "edited",
    "generated.txt": "2",
    "deps.lock": lines("setup", "agent"),
    ".gitignore": "",
    "one/same.txt": null,
    "nested/file.txt": "n",
  });
  execSync("git init --quiet nested", { cwd: trial.root });
  const result = await trial.save();

  expect(pathsOf(result)).toEqual([".gitignore", "deps.lock", "nested/file.txt", "one/same.txt"]);
  expect(result.withheld).toEqual(["AGENTS.md", "generated.txt"]);
  const saved = ["AGENTS.md", "CLAUDE.md", "a.txt", "deps.lock"].map((path) =>
    git("show", `${REF}:${path}`),
  );
  expect(saved).toEqual(["mine", "mine too", "dirty", lines(1, "agent").trim()]);
  expect(git("show", `${REF}^:a.txt`)).toBe("dirty");
});

test("another process can save a workspace, and a stored result can be laid over a new one", async () => {
  const { root } = repositoryWith(FILES);
  const { lease, checkpoint } = await workspacesOf(root);
  const trial = await lease();
  trial.write({ ".git": null, "a.txt": "b\n", one: null, "bin.dat": new Uint8Array([0, 255]) });
  trial.write({ one: "now a file" });
  const result = await (await checkpoint.reclaim(trial.handle)).capture({ ref: REF });

  const again = await lease();
  await again.apply(result);
  expect(contentsOf(again.root)).toEqual(contentsOf(trial.root));
  await trial.release();
  expect(await checkpoint.reclaim(trial.handle)).toBeUndefined();
});

test("a glob that copies nothing is refused", async () => {
  await expect(workspacesOf(repositoryWith(FILES).root, { copy: [".evn"] })).rejects.toThrow(
    'nothing to copy for ".evn"',
  );
});

describe.skipIf(process.platform === "win32")(
  "a recycled checkout is a fresh one at a new path, after an agent",
  () => {
    test.each([
      [
        "leaves ignored files and empty folders",
        "mkdir -p node_modules/x empty/er && touch node_modules/x/y .env",
      ],
      ["nests repositories", "git init -q nested && git init -q one"],
      [
        "hides edits behind index flags",
        "git update-index --assume-unchanged a.txt && git update-index --skip-worktree one/same.txt && echo x | tee a.txt one/same.txt",
      ],
      ["keeps a file's size and time", "cp -p a.txt ../a && echo b > a.txt && touch -r ../a a.txt"],
      ["changes modes", "chmod 400 a.txt && chmod 755 two/same.txt && chmod 700 two ."],
      ["makes folders read-only", "mkdir locked && touch locked/x one/x && chmod 500 locked one"],
      ["swaps folders", "mv one three && mv two one && mv three two"],
      [
        "configures git and stashes",
        "git config core.autocrlf true && echo x > a.txt && git -c user.name=a -c user.email=a@b stash -q && git branch left",
      ],
      [
        "links out of the trial",
        'rm -r one && ln -s "$OUTSIDE" one && ln -s "$OUTSIDE" link && ln "$OUTSIDE/same.txt" hard',
      ],
      ["replaces its folder with a link", 'rm -rf "$PWD" && ln -s "$OUTSIDE" "$PWD"'],
      ["removes its folder", 'rm -rf "$PWD"'],
      [
        "leaves a pipe and a name that is not text",
        "mkfifo pipe && touch \"$(printf 'one/\\377')\" || true",
      ],
    ])("%s", async (_, command) => {
      const { lease } = await workspacesOf(repositoryWith(FILES).root);
      const OUTSIDE = folderWith({ "same.txt": "outside" });
      const stateOf = (trial) => [
        contentsOf(trial.root),
        trial.git("ls-files", "-v"),
        trial.git("for-each-ref"),
        trial.read(".git/config"),
        readdirSync(trial.temp),
      ];
      const first = await lease();
      const [fresh, outside] = [stateOf(first), contentsOf(OUTSIDE)];
      writeFiles(first.temp, { litter: "" });
      execSync(command, { cwd: first.root, env: { ...process.env, OUTSIDE } });
      await first.release();

      const second = await lease();
      expect(stateOf(second)).toEqual(fresh);
      expect([existsSync(first.root), contentsOf(OUTSIDE)]).toEqual([false, outside]);
    });
  },
);

test("checkouts are reused across overlays, and only a kept one outlives disposal", async () => {
  const { lease, workspaces, scratch } = await workspacesOf(repositoryWith(FILES).root);
  const first = await lease(overlayOf({ ".claude/skills/x/SKILL.md": "x" }, ["a.txt"]));
  await first.release();
  const second = await lease();
  expect([existsSync(join(second.root, ".claude")), second.read("a.txt")]).toEqual([false, "a\n"]);
  expect(readdirSync(scratch).filter((name) => name.endsWith(".index"))).toHaveLength(1);

  await second.keep();
  await workspaces.dispose();
  expect([readdirSync(scratch).length, second.read("a.txt")]).toEqual([1, "a\n"]);
});

describe.skipIf(process.platform === "win32")("setup", () => {
  const installs = (root) => {
    writeFiles(root, {
      "node_modules/x/index.js": "x",
      "node_modules/x/lib/y.js": "y",
      "node_modules/.bin/.keep": "",
    });
    symlinkSync("../x/index.js", join(root, "node_modules/.bin/x"));
  };

  async function fourTrials(setupCommand, setUp, meddle?) {
    const { lease } = await workspacesOf(repositoryWith(FILES).root, { setupCommand });
    const trials = [];
    for (const text of ["one", "two", "three", "four"]) {
      const trial = await lease(overlayOf({ "AGENTS.md": text }), async ({ root }) => setUp(root));
      trials.push({
        setup: trial.setup,
        modules: contentsOf(join(trial.root, "node_modules")),
        changes: (await trial.save()).changes,
      });
      meddle?.(trial);
      await trial.release();
    }
    return trials;
  }

  test("node_modules is installed once, and no trial inherits another's changes to it", async () => {
    const meddle = (trial) =>
      trial.write({
        "node_modules/x/index.js": "patched",
        "node_modules/x/lib": null,
        "node_modules/z/z.js": "",
      });
    const [first, ...rest] = await fourTrials("npm ci --no-audit", installs, meddle);
    expect([first.setup, first.changes]).toEqual(["ran", []]);
    expect(rest).toEqual(Array(3).fill({ ...first, setup: "cloned" }));
  });

  test.each([
    ["is not a plain install", "npm ci && make", () => {}],
    ["builds something else", "npm ci", (root) => writeFiles(root, { ".venv/python": "" })],
    [
      "writes down its own path",
      "npm ci",
      (root) => writeFiles(root, { "node_modules/.bin/shim": root }),
    ],
    [
      "links by absolute path",
      "npm ci",
      (root) => symlinkSync(join(root, "one"), join(root, "node_modules/one")),
    ],
  ])("runs in every trial where it %s", async (_, command, more) => {
    const trials = await fourTrials(command, (root) => [installs(root), more(root)]);
    expect(trials.map(({ setup }) => setup)).toEqual(Array(4).fill("ran"));
  });
});

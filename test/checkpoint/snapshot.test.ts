import { chmodSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openCheckpoint } from "../../src/checkpoint/open";
import { glanceAt, planOf } from "../../src/checkpoint/plan";
import { sha256 } from "../../src/platform/digest";
import { openRepository } from "../../src/platform/git/repository";
import { folderWith, repositoryWith } from "../support/repository";
import { contentsOf, workspacesOf } from "./leases";

const NAMES = [
  "a.txt",
  "with space.txt",
  "é/ü.txt",
  "-dash",
  "deep/er/file",
  "new.bin",
  "new/file",
];
const EDITS = ["write", "delete", "executable", "link"];

test.skipIf(process.platform === "win32")(
  "any dirty state reaches a trial whole, and the user's index and files stay as they were",
  async () => {
    const edit = fc.record({
      name: fc.constantFrom(...NAMES),
      how: fc.constantFrom(...EDITS),
      bytes: fc.uint8Array(),
      staged: fc.boolean(),
    });
    const property = fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 8 }),
      async (edits) => {
        const { root, git, write } = repositoryWith(
          Object.fromEntries(NAMES.slice(0, 5).map((name) => [name, name])),
        );
        for (const { name, how, bytes, staged } of edits) {
          const path = join(root, name);
          rmSync(path, { force: true });
          write({ [name]: bytes });
          if (how === "executable") chmodSync(path, 0o755);
          else if (how !== "write") rmSync(path);
          if (how === "link") symlinkSync("nowhere", path);
          if (staged) git("add", "--all");
        }
        const filesOf = (folder) =>
          Object.entries(contentsOf(folder)).filter(([path]) => !path.endsWith("/"));
        const stagedTree = git("write-tree");
        const [files, index] = [filesOf(root), readFileSync(join(root, ".git/index"))];

        const { lease, plan, repository } = await workspacesOf(root);
        const trial = await lease();
        expect(filesOf(trial.root)).toEqual(files);
        expect(trial.git("status", "--porcelain")).toBe("");
        expect([filesOf(root), readFileSync(join(root, ".git/index"))]).toEqual([files, index]);
        const { dirty } = JSON.parse(plan.toString());
        if (dirty) expect(git("rev-parse", `${dirty.staged}^{tree}`)).toBe(stagedTree);
        expect(await planOf(repository)).toEqual(plan);
        expect((await (await glanceAt(repository)).list()).sort()).toEqual(
          files.map(([path]) => path).sort(),
        );
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 15 });
  },
);

test("a pinned checkpoint outlives git gc, and a lost one is named", async () => {
  const { root, git, write } = repositoryWith({ "a.txt": "a" });
  const repository = await openRepository(root);
  const plans = [];
  for (const text of ["pinned", "lost"]) {
    write({ "a.txt": text });
    plans.push(await planOf(repository));
  }
  await (await openCheckpoint(repository, plans[0])).pin("x");
  git("gc", "--prune=now", "--quiet");

  const pinned = await openCheckpoint(repository, plans[0]);
  expect(String((await pinned.read("a.txt")).content)).toBe("pinned");
  expect(pinned.completeness).toMatchObject({ kind: "dirty-state-patch", changedPaths: ["a.txt"] });
  await expect(openCheckpoint(repository, plans[1])).rejects.toThrow(
    "uncommitted work is not in this repository",
  );
});

test("a merge in progress is refused, but a commit can still be the checkpoint", async () => {
  const { root, git, commit } = repositoryWith({ "a.txt": "a" });
  git("switch", "--create", "other");
  commit({ "a.txt": "b" });
  git("switch", "main");
  commit({ "a.txt": "c" });
  expect(() => git("merge", "other")).toThrow();
  await expect(workspacesOf(root)).rejects.toThrow("A merge is in progress");
  expect((await (await workspacesOf(root, { at: "HEAD" })).lease()).read("a.txt")).toBe("c");
});

async function sessionPlan(change?) {
  const { root, git } = repositoryWith({ "a.txt": "a" });
  const entries = [
    { type: "session", id: "s" },
    { id: "one", parentId: null },
    { id: "side", parentId: "one" },
    { id: "two", parentId: "one" },
  ];
  const text = entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  const sessionFile = join(folderWith({ "s.jsonl": text }), "s.jsonl");
  const plan = {
    schemaVersion: "session-execution-plan-v1",
    workspace: { baseCommit: git("rev-parse", "HEAD"), baseTree: git("rev-parse", "HEAD^{tree}") },
    checkpoint: {
      sessionFile,
      sessionSha256: sha256(text),
      sessionId: "s",
      entryId: "two",
      branchEntryIds: ["one", "two"],
      branchDigest: sha256('["one","two"]'),
    },
  };
  change?.(plan);
  const repository = await openRepository(root);
  return {
    sessionFile,
    open: (options?) => openCheckpoint(repository, Buffer.from(JSON.stringify(plan)), options),
  };
}

test("a session plan passes preflight and runs, and once locked no longer needs its session", async () => {
  const { open, sessionFile } = await sessionPlan();
  expect((await open()).preview.history.value).toBe("s, entry two");
  writeFileSync(sessionFile, "more");
  const workspaces = await (
    await open({ isLocked: true })
  ).materialize({ scratch: folderWith(), leaveOut: [], copy: [] });
  const { root } = await workspaces.lease({ write: new Map(), remove: [] });
  expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("a");
});

test.each([
  [(plan) => (plan.workspace.baseCommit = "1".repeat(40)), /is not in this repository/],
  [(plan) => (plan.workspace.baseTree = "1".repeat(40)), /its plan says 1+/],
  [(plan) => (plan.checkpoint.sessionSha256 = "0"), /has changed/],
  [(plan) => (plan.checkpoint.sessionFile += ".gone"), /does not exist/],
  [(plan) => (plan.checkpoint.entryId = "three"), /no entry "three"/],
  [(plan) => (plan.checkpoint.entryId = "side"), /other entries than branchEntryIds/],
  [(plan) => (plan.checkpoint.branchDigest = "0"), /branchDigest/],
])("a session plan that does not hold is refused: %$", async (change, message) => {
  await expect((await sessionPlan(change)).open()).rejects.toThrow(message);
});

import { chmodSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { openCheckpoint } from "../../src/checkpoint/open";
import { glanceAt, planOf } from "../../src/checkpoint/plan";
import { jsonFile } from "../../src/platform/bundle";
import { sha256 } from "../../src/platform/digest";
import { InputError } from "../../src/platform/errors";
import { openRepository } from "../../src/platform/git/repository";
import { listRevisions } from "../../src/platform/git/revisions";
import { folderWith, gitIn, repositoryWith } from "../support/repository";
import { contentsOf, isPosix, overlay, sh, stateOf, trialsOf } from "./trials";

const parsed = (plan: Uint8Array) => JSON.parse(Buffer.from(plan).toString());

function dirtyRepository() {
  const user = repositoryWith({ "a.txt": "a\n", "gone.txt": "gone\n", ".gitignore": "*.log\n" });
  user.write({ "a.txt": "staged\n" });
  user.git("add", "a.txt");
  user.write({
    "a.txt": "unstaged\n",
    "gone.txt": null,
    "new.bin": Buffer.of(0, 255),
    "x.log": "",
  });
  return user;
}

describe("opening a repository", () => {
  it.each([
    ["a plain folder", [], /not in a git repository/],
    ["a bare repository", ["init", "--bare"], /bare repository/],
    ["a repository without commits", ["init"], /no commit yet/],
  ])("refuses %s", async (_, command, message) => {
    const root = folderWith();
    if (command.length > 0) gitIn(root, ...command);
    await expect(openRepository(root)).rejects.toThrow(message);
  });

  it("finds the root from a subfolder of a linked worktree", async () => {
    const user = repositoryWith({ "src/a.txt": "a" });
    const linked = join(folderWith(), "linked");
    user.git("worktree", "add", "--detach", linked);
    expect(await openRepository(join(linked, "src"))).toMatchObject({
      root: linked,
      commonDir: join(user.root, ".git"),
    });
  });

  it("lists branches, tags and commits by the commit that each names", async () => {
    const user = repositoryWith({ "a.txt": "a" });
    const first = user.git("rev-parse", "HEAD");
    user.git("tag", "--annotate", "--message=Release", "v1");
    const second = user.commit({ "a.txt": "b" }, "Second");
    expect(await listRevisions(await openRepository(user.root))).toMatchObject([
      { kind: "branch", name: "main", commit: second, subject: "Second" },
      { kind: "tag", name: "v1", commit: first },
      { kind: "commit", commit: second, subject: "Second" },
      { kind: "commit", commit: first, subject: "Start" },
    ]);
  });
});

describe("taking a checkpoint", () => {
  it("records staged, unstaged and untracked work, and touches nothing of the user's", async () => {
    const user = dirtyRepository();
    const before = stateOf(user.root);
    const { plan, checkpoint } = await trialsOf(user.root);
    expect(checkpoint.completeness).toMatchObject({
      kind: "dirty-state-patch",
      changedPaths: ["a.txt", "gone.txt", "new.bin"],
    });
    expect(user.git("show", `${parsed(plan).staged}:a.txt`)).toBe("staged");
    expect(user.git("show", `${parsed(plan).dirty.working}:a.txt`)).toBe("unstaged");
    expect(stateOf(user.root)).toEqual(before);
  });

  it("gives one plan for one working tree, wherever it lies", async () => {
    const user = dirtyRepository();
    const plan = await planOf(await openRepository(user.root));
    const copy = join(folderWith(), "copy");
    cpSync(user.root, copy, { recursive: true });
    gitIn(copy, "config", "user.name", "Other");
    expect(parsed(await planOf(await openRepository(copy)))).toEqual(parsed(plan));
  });

  it("records work that is only staged, though the working tree is clean", async () => {
    const user = repositoryWith({ "a.txt": "a" });
    user.write({ "a.txt": "staged" });
    user.git("add", "a.txt");
    user.write({ "a.txt": "a" });
    const { checkpoint } = await trialsOf(user.root);
    expect(checkpoint.completeness).toEqual({ kind: "clean-tree" });
    expect(user.git("show", "refs/forkpoint/checkpoints/test/staged:a.txt")).toBe("staged");
  });

  it("leaves uncommitted work out of a revision's checkpoint", async () => {
    const { checkpoint } = await trialsOf(dirtyRepository().root, { at: "main" });
    expect(checkpoint.completeness).toEqual({ kind: "clean-tree" });
    expect(await checkpoint.list()).toEqual([".gitignore", "a.txt", "gone.txt"]);
  });

  it("keeps a pinned checkpoint through git gc", async () => {
    const user = dirtyRepository();
    const { repository, plan } = await trialsOf(user.root);
    user.git("reset", "--hard");
    user.git("gc", "--prune=now");
    const checkpoint = await openCheckpoint(repository, plan);
    expect((await checkpoint.read("a.txt"))?.content.toString()).toBe("unstaged\n");

    user.git("update-ref", "-d", "refs/forkpoint/checkpoints/test/base");
    user.git("gc", "--prune=now");
    await expect(openCheckpoint(repository, plan)).rejects.toThrow(/uncommitted work is not in/);
  });

  it("shows in a glance what a checkpoint would hold, and writes no object", async () => {
    const user = dirtyRepository();
    const objects = user.git("count-objects", "-v");
    const glance = await glanceAt(await openRepository(user.root));
    expect((await glance.list()).toSorted()).toEqual([".gitignore", "a.txt", "new.bin"]);
    expect((await glance.read("a.txt"))?.content.toString()).toBe("unstaged\n");
    expect(await glance.read("x.log")).toBeUndefined();
    expect(user.git("count-objects", "-v")).toBe(objects);
  });

  it("reduces an overlay to what it changes", async () => {
    const user = repositoryWith({ "same.md": "same", "old.md": "old", "skills/a.md": "a" });
    const { checkpoint } = await trialsOf(user.root);
    const harness = overlay({ "same.md": "same", "old.md": "new" }, ["skills", "absent.md"]);
    expect(await checkpoint.effectOf(harness)).toEqual(
      overlay({ "old.md": "new" }, ["skills/a.md"]),
    );
  });

  it.each(["nope", "--all", "HEAD:a.txt", "HEAD~9", "main..main", ""])(
    "refuses the revision %j",
    async (revision) => {
      const repository = await openRepository(repositoryWith({ "a.txt": "a" }).root);
      await expect(planOf(repository, revision)).rejects.toThrow(/is not a commit, branch or tag/);
    },
  );

  it("refuses a merge in progress", async () => {
    const user = repositoryWith({ "a.txt": "a" });
    user.git("switch", "--create", "other");
    user.commit({ "a.txt": "other" });
    user.git("switch", "main");
    user.commit({ "a.txt": "main" });
    expect(() => user.git("merge", "other")).toThrow();
    await expect(planOf(await openRepository(user.root))).rejects.toThrow(/merge is in progress/);
  });

  it.each([
    ["commit", /is not in this repository/],
    ["tree", /its plan says/],
  ])("refuses a plan whose %s is wrong", async (field, message) => {
    const repository = await openRepository(repositoryWith({ "a.txt": "a" }).root);
    const plan = { ...parsed(await planOf(repository)), [field]: "1".repeat(40) };
    await expect(openCheckpoint(repository, jsonFile(plan).content)).rejects.toThrow(message);
  });
});

describe.runIf(isPosix)("dirty state", () => {
  const PATHS = ["a", "a/b", "a/b/c", "-dash", "with space/größe", "*", 'q"\n', ":(top)"];
  const step = fc.record({
    path: fc.constantFrom(...PATHS),
    kind: fc.constantFrom("file", "executable", "link", "removed"),
    content: fc.uint8Array({ maxLength: 6 }),
    isStaged: fc.boolean(),
  });
  const steps = fc.array(step, { minLength: 2, maxLength: 7 });
  type Step = typeof step extends fc.Arbitrary<infer Value> ? Value : never;

  function take(root: string, { path, kind, content, isStaged }: Step) {
    const existing = contentsOf(root);
    const inTheWay = PATHS.find((other) => `${path}/`.startsWith(`${other}/`) && other in existing);
    rmSync(join(root, inTheWay ?? path), { recursive: true, force: true });
    const target = join(root, path);
    if (kind !== "removed") mkdirSync(dirname(target), { recursive: true });
    if (kind === "link") symlinkSync(`target-${content.length}`, target);
    else if (kind !== "removed") writeFileSync(target, content);
    if (kind === "executable") chmodSync(target, 0o777 & ~process.umask());
    if (isStaged) gitIn(root, "add", "--all");
  }

  /** Git records no empty folder. */
  const filesOf = (root: string) =>
    Object.entries(contentsOf(root)).filter(([path]) => !path.endsWith("/"));

  it("reaches a trial exactly, and so does the trial's work a workspace it is laid over", () =>
    fc.assert(
      fc.asyncProperty(steps, steps, steps, async (committed, uncommitted, agents) => {
        const user = repositoryWith({ keep: "" });
        for (const each of committed) take(user.root, each);
        user.commit({});
        for (const each of uncommitted) take(user.root, each);
        const before = stateOf(user.root);
        const trials = await trialsOf(user.root);
        const first = await trials.lease();
        expect(filesOf(first.root)).toEqual(filesOf(user.root));
        expect(sh(first.root, "git status --porcelain")).toBe("");

        for (const each of agents) take(first.root, each);
        const [result, work] = [await trials.save(first), filesOf(first.root)];
        await first.release();
        const second = await trials.lease();
        expect(filesOf(second.root)).toEqual(filesOf(user.root));
        await second.apply(result);
        expect(filesOf(second.root)).toEqual(work);
        expect(stateOf(user.root)).toEqual(before);
      }),
      { seed: 20_270_102, numRuns: 15 },
    ));
});

describe("a session-execution-plan-v1", () => {
  const ENTRIES = [
    { type: "session", id: "s", version: 3, cwd: "/project" },
    { type: "message", id: "root", parentId: null },
    { type: "message", id: "aside", parentId: "root" },
    { type: "message", id: "leaf", parentId: "root" },
  ];

  async function open(checkpoint = {}, workspace = {}, isLocked = false) {
    const user = repositoryWith({ "a.txt": "a" });
    const session = ENTRIES.map((entry) => `${JSON.stringify(entry)}\n`).join("");
    const plan = jsonFile({
      schemaVersion: "session-execution-plan-v1",
      provider: "pi",
      workspace: {
        baseCommit: user.git("rev-parse", "HEAD"),
        baseTree: user.git("rev-parse", "HEAD^{tree}"),
        ...workspace,
      },
      checkpoint: {
        sessionFile: join(folderWith({ "s.jsonl": session }), "s.jsonl"),
        sessionSha256: sha256(session),
        sessionId: "s",
        entryId: "leaf",
        branchEntryIds: ["root", "leaf"],
        branchDigest: sha256('["root","leaf"]'),
        ...checkpoint,
      },
    });
    return openCheckpoint(await openRepository(user.root), plan.content, { isLocked });
  }

  it("opens at its commit, and names its place in the session", async () => {
    const checkpoint = await open();
    expect(checkpoint.preview.history?.value).toBe("s, entry leaf");
    const workspaces = await checkpoint.materialize({
      scratch: folderWith(),
      leaveOut: [],
      copy: [],
    });
    expect(Object.keys(contentsOf((await workspaces.lease(overlay())).root))).toEqual(["a.txt"]);
  });

  it("no longer needs its session once it is locked", async () => {
    expect(await (await open({ sessionFile: "absent.jsonl" }, {}, true)).list()).toEqual(["a.txt"]);
  });

  it.each([
    [{ sessionFile: "absent.jsonl" }, {}, /does not exist/],
    [{ sessionSha256: "0".repeat(64) }, {}, /has changed/],
    [{ entryId: "other" }, {}, /has no entry "other"/],
    [{ branchEntryIds: ["root", "aside", "leaf"] }, {}, /branchEntryIds/],
    [{ branchDigest: "0".repeat(64) }, {}, /branchDigest/],
    [{}, { baseTree: "1".repeat(40) }, /its plan says/],
  ])("is refused with %j %j", async (checkpoint, workspace, message) => {
    const opening = open(checkpoint, workspace);
    await expect(opening).rejects.toThrow(InputError);
    await expect(opening).rejects.toThrow(message);
  });
});

import { existsSync, readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { removeTree } from "../../src/checkpoint/remove";
import { folderWith, repositoryWith } from "../support/repository";
import { allObjects, changed, contentsOf, isPosix, overlay, sh, stateOf, trialsOf } from "./trials";

describe.runIf(isPosix)("a sealed trial", () => {
  it("sees its history, and no later commit by ref, reflog, fsck or hash", async () => {
    const user = repositoryWith({ "a.txt": "first\n" });
    const at = user.commit({ "a.txt": "second\n" }, "Second");
    const later = user.commit({ "a.txt": "THE SOLUTION\n" }, "Later");
    user.git("gc");
    const { root } = await (await trialsOf(user.root, { at })).lease();
    expect(sh(root, "git log --all --reflog --format=%s")).toBe("Second\nStart");
    expect(sh(root, "git fsck --unreachable --no-progress")).toBe("");
    expect(() => sh(root, `git cat-file -e ${later}`)).toThrow();
    expect(allObjects(root)).not.toContain("THE SOLUTION");
  });

  it("gets the last 50 commits of a long history, and git works on them", async () => {
    const user = repositoryWith({ "a.txt": "a\n" });
    sh(user.root, "for n in $(seq 55); do git commit --allow-empty -m $n; done");
    const { root } = await (await trialsOf(user.root)).lease();
    expect(sh(root, "git gc -q; git rev-list --count HEAD; git rev-parse HEAD")).toBe(
      `50\n${user.git("rev-parse", "HEAD")}`,
    );
  });

  it("sees neither a sibling's work nor its instructions", async () => {
    const user = repositoryWith({ "AGENTS.md": "committed\n" });
    user.write({ "AGENTS.md": "UNCOMMITTED EDIT\n" });
    const trials = await trialsOf(user.root, { overlaid: true });
    const harness = overlay({ "AGENTS.md": "committed\n" });
    const early = await trials.lease(harness);
    const sibling = await trials.run(
      "echo SIBLING WORK > a.txt && git add . && git commit -m Work",
      overlay({ "skill.md": "SIBLING SKILL" }),
    );
    for (const { root } of [early, await trials.lease(harness)]) {
      expect(() => sh(root, `git cat-file -e ${sibling.commit}`)).toThrow();
      expect(allObjects(root)).not.toMatch(/SIBLING|UNCOMMITTED EDIT/);
    }
  });

  it("starts with uncommitted work and the harness in HEAD, alike in every lane", async () => {
    const user = repositoryWith({ "a.txt": "a\n", "CLAUDE.md": "old\n" });
    user.write({ "a.txt": "edited\n" });
    const trials = await trialsOf(user.root, { overlaid: true });
    const plain = await trials.lease();
    const treated = await trials.lease(overlay({ "AGENTS.md": "new\n" }, ["CLAUDE.md"]));
    expect(sh(treated.root, "git status --porcelain; git stash -q; ls; cat a.txt")).toBe(
      "AGENTS.md\na.txt\nedited",
    );
    const log = "git log --format='%an %ad %s'";
    expect(sh(treated.root, log)).toBe(sh(plain.root, log));
  });

  it("cannot read what is left out, in its files or in its history", async () => {
    const user = repositoryWith({ "a.txt": "a\n" });
    user.commit({ "hidden/test.js": "HIDDEN ONCE\n" });
    user.commit({ "hidden/test.js": "HIDDEN TWICE\n" });
    user.write({ "suite.json": "HIDDEN SUITE\n" });
    const trials = await trialsOf(user.root, { leaveOut: ["hidden", "suite.json"] });
    const workspace = await trials.lease();
    expect(Object.keys(contentsOf(workspace.root))).toEqual(["a.txt"]);
    expect(allObjects(workspace.root)).not.toContain("HIDDEN");
    expect(sh(workspace.root, "git fsck --no-progress; git log --format=%s")).toBe(
      "Work in progress\nStart",
    );
    expect((await trials.save(workspace)).changes).toEqual([]);
  });

  it("does not get the files of a worktree that lies in the user's folder", async () => {
    const user = repositoryWith({ "a.txt": "a\n" });
    sh(user.root, "git worktree add .agent/other && echo OTHER ATTEMPT > .agent/other/a.txt");
    const { root } = await (await trialsOf(user.root)).lease();
    expect(Object.keys(contentsOf(root))).toEqual(["a.txt"]);
  });

  it("leaves the user's branch, index, files, stash and config alone", async () => {
    const user = repositoryWith({ "a.txt": "a\n" });
    sh(
      user.root,
      "git branch keep; echo 1 > a.txt; git stash; echo 2 > a.txt; git add .; echo 3 > b",
    );
    const before = stateOf(user.root);
    const trials = await trialsOf(user.root);
    await trials.run(`
      echo agent > a.txt; git stash; git stash clear
      git config user.name Agent; git branch -D keep main || true
      git switch -c mine; git commit --allow-empty -m Mine; git gc --prune=now`);
    expect(sh((await trials.lease()).root, "git fsck --no-progress; cat a.txt")).toBe("2");
    await removeTree(trials.scratch);
    expect(stateOf(user.root)).toEqual(before);
    expect(user.git("worktree", "list").split("\n")).toHaveLength(1);
  });
});

describe.runIf(isPosix)("a recycled checkout", () => {
  const FILES = { "a/f": "aa\n", "b/f": "bb\n", top: "top\n", ".gitignore": "*.log\nout/\n" };
  const GIT_STATE = `git status --porcelain --ignored; git ls-files -v --stage; git config --local -l
    git for-each-ref; git rev-parse HEAD; ls -A .git; ls -ld . | cut -c1-10`;

  it.each([
    ["ignored files", "mkdir -p out/deep empty; touch out/deep/x a/x.log"],
    ["nested repositories", "git init -q a; git init -q new; touch new/x"],
    ["index flags", "git update-index --skip-worktree top; echo x > top"],
    ["mode changes", "chmod +x top; chmod 600 a/f; chmod 700 b ."],
    ["read-only folders", "mkdir -p out/x; touch out/x/y a/z; chmod -R a-w out a"],
    ["config, stash and commits", "git config x.y z; echo x > top; git stash; git switch -c x"],
    ["an edit that keeps size and time", "cp -p top t; echo pot > top; touch -r t top; rm t"],
    ["swapped folders", "mv a t; mv b a; mv t b"],
    ["files and folders that changed places", "rm -r a top; echo x > a; mkdir top; touch top/x"],
    ["attributes", "echo '* text eol=crlf' > .gitattributes; rm top"],
    ["nothing left", "rm -rf .git .gitignore a b top"],
    ["its own folder removed", 'rm -rf "$PWD"'],
    ["a pipe", "mkfifo a/pipe"],
    ["a name that is not UTF-8", "touch \"$(printf 'caf\\351.log')\" || true"],
  ])("equals a fresh one after %s", async (_, agent) => {
    const trials = await trialsOf(repositoryWith(FILES).root);
    const used = await trials.lease();
    const fresh = [contentsOf(used.root), sh(used.root, GIT_STATE)];
    sh(used.root, agent);
    sh(used.temp, "touch note");
    await used.release();
    const next = await trials.lease();
    expect([contentsOf(next.root), sh(next.root, GIT_STATE)]).toEqual(fresh);
    expect(readdirSync(next.temp)).toEqual([]);
    sh(next.root, "echo pot > top");
    expect(changed(await trials.save(next))).toEqual(["modified top"]);
    expect(next.root).not.toBe(used.root);
    expect(existsSync(used.root)).toBe(false);
  });

  it.each([
    ["instructions", overlay({ "skills/x/SKILL.md": "x", top: "other" }, ["b"])],
    ["attributes", overlay({ ".gitattributes": "* text eol=crlf\n" })],
  ])("keeps nothing of another lane's %s", async (_, harness) => {
    const user = repositoryWith(FILES);
    const trials = await trialsOf(user.root);
    const used = await trials.lease(harness);
    await used.release();
    expect(contentsOf((await trials.lease()).root)).toEqual(contentsOf(user.root));
  });

  it.each([
    ["a new link", "ln -s OUT link"],
    ["a folder replaced by a link", "rm -r a; ln -s OUT a"],
    ["a hard link", "ln -f OUT/f top"],
    ["its root replaced by a link", 'root=$PWD; cd ..; rm -rf "$root"; ln -s OUT "$root"'],
  ])("never reaches outside through %s", async (_, agent) => {
    const outside = folderWith({ f: "precious" });
    const before = contentsOf(outside);
    const user = repositoryWith(FILES);
    const trials = await trialsOf(user.root);
    for (const isLast of [false, true]) {
      const workspace = await trials.lease();
      expect(contentsOf(workspace.root)).toEqual(contentsOf(user.root));
      sh(workspace.root, agent.replace("OUT", outside));
      await (isLast ? removeTree(trials.scratch) : workspace.release());
    }
    expect(contentsOf(outside)).toEqual(before);
    expect(existsSync(trials.scratch)).toBe(false);
  });

  it("bounds the disk by the trials that run at once", async () => {
    const trials = await trialsOf(repositoryWith(FILES).root);
    const job = async () => {
      for (let trial = 0; trial < 3; trial++) await trials.run("echo x > new");
    };
    await Promise.all([job(), job()]);
    expect(sh(trials.scratch, "find . -name top").split("\n")).toHaveLength(2);
  });
});

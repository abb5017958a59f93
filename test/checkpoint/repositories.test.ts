// Repositories as people really have them.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applyResult } from "../../src/checkpoint/adopt";
import { removeTree } from "../../src/checkpoint/remove";
import { folderWith, gitIn, repositoryWith } from "../support/repository";
import { changed, contentsOf, isPosix, sh, stateOf, trialsOf } from "./trials";

const FILES = { "src/a.txt": "a\n", "docs/b.txt": "b\n" };
const hasLfs = spawnSync("git", ["lfs", "version"]).status === 0;

function cloneWith(options: string) {
  const origin = repositoryWith({ ...FILES, "src/a.txt": "older\n" });
  origin.commit(FILES);
  origin.git("config", "uploadpack.allowFilter", "true");
  const root = folderWith();
  sh(root, `git clone ${options} file://${origin.root} .`);
  return root;
}

function preparedBy(script: string, ...initOptions: string[]) {
  const { root } = repositoryWith(FILES, ...initOptions);
  sh(root, script);
  return root;
}

const FAILING_HOOKS = `for hook in pre-commit post-checkout reference-transaction post-index-change
  do printf '#!/bin/sh\ntouch "%s/hook-ran"; exit 1' "$PWD" > .git/hooks/$hook; chmod +x .git/hooks/$hook; done`;

describe.runIf(isPosix)("a trial, its result and applying it", () => {
  it.each([
    ["a shallow clone", () => cloneWith("--depth=1")],
    ["a partial clone", () => cloneWith("--filter=blob:none")],
    ["a clone without old trees", () => cloneWith("--filter=tree:0")],
    ["SHA-256", () => preparedBy("true", "--object-format=sha256")],
    [
      "required signing",
      () => preparedBy("git config commit.gpgSign true; git config gpg.program false"),
    ],
    ["no identity", () => preparedBy("git config user.useConfigOnly true")],
    ["hooks", () => preparedBy(FAILING_HOOKS)],
    [
      "a split index",
      () => preparedBy("git config core.splitIndex true; git update-index --split-index"),
    ],
    ["a file that is only announced", () => preparedBy("echo new > new; git add -N new")],
    ["a tracked file that is ignored", () => preparedBy("echo '*.txt' > .gitignore")],
    ["links", () => preparedBy("ln -s src/a.txt file; ln -s src folder; ln -s absent broken")],
    ["odd names", () => preparedBy("touch -- -rf 'two words' größe; git add .; git commit -m Odd")],
  ])("work with %s", async (_, make) => {
    const root = make();
    sh(root, "echo dirty >> src/a.txt");
    const before = stateOf(root);
    const trials = await trialsOf(root);
    const workspace = await trials.lease();
    expect(contentsOf(workspace.root)).toEqual(before.files);
    expect(sh(workspace.root, "git status --porcelain; git fsck --no-progress")).toBe("");
    sh(workspace.root, "git log --patch; echo agent >> src/a.txt; git commit -am Work");
    const result = await trials.save(workspace);
    expect(changed(result)).toEqual(["modified src/a.txt"]);
    expect(stateOf(root)).toEqual(before);

    await applyResult(trials.repository, result);
    expect(contentsOf(root)).toEqual(contentsOf(workspace.root));
  });

  it.each(["--no-sparse-index", "--sparse-index"])(
    "work with a sparse checkout, %s",
    async (flag) => {
      const root = preparedBy(`git sparse-checkout set ${flag} src; echo dirty >> src/a.txt`);
      const trials = await trialsOf(root);
      expect(trials.checkpoint.completeness).toMatchObject({ changedPaths: ["src/a.txt"] });
      const result = await trials.run("echo agent >> docs/b.txt");
      expect(changed(result)).toEqual(["modified docs/b.txt"]);
      await applyResult(trials.repository, result);
      expect(readFileSync(join(root, "docs/b.txt"), "utf8")).toBe("b\nagent\n");
    },
  );

  it("are refused before any trial where a partial clone lacks the checkpoint's files", async () => {
    const root = cloneWith("--filter=blob:none");
    await expect(trialsOf(root, { at: "HEAD~" })).rejects.toThrow(/not in this clone/);
  });

  it("follow autocrlf", async () => {
    const root = preparedBy("git config core.autocrlf true; rm -r src docs; git checkout .");
    const trials = await trialsOf(root);
    const workspace = await trials.lease();
    expect(contentsOf(workspace.root)).toEqual(contentsOf(root));
    expect((await workspace.readStart("src/a.txt"))?.content.toString()).toBe("a\r\n");
    sh(workspace.root, "printf 'agent\\r\\n' >> src/a.txt; touch docs/b.txt");
    expect(sh(workspace.root, "git diff --numstat")).toBe("1\t0\tsrc/a.txt");
    const result = await trials.save(workspace);
    expect(gitIn(root, "show", `${result.ref}:src/a.txt`)).toBe("a\nagent");
    await applyResult(trials.repository, result);
    expect(readFileSync(join(root, "src/a.txt"), "utf8")).toBe("a\r\nagent\r\n");
  });

  it("follow .git/info/exclude", async () => {
    const trials = await trialsOf(preparedBy("echo '*.tmp' > .git/info/exclude; touch mine.tmp"));
    const workspace = await trials.lease();
    expect(existsSync(join(workspace.root, "mine.tmp"))).toBe(false);
    expect(sh(workspace.root, "touch agent.tmp; git status --porcelain")).toBe("");
    expect((await trials.save(workspace)).changes).toEqual([]);
  });
});

describe.runIf(isPosix && hasLfs)("Git LFS", () => {
  const withLfs = () =>
    preparedBy(`git lfs install --local --skip-repo; echo '*.big filter=lfs -text' > .gitattributes
      echo large > x.big; git add .; git commit -m Large; rm -f .git/hooks/p*[^e] .git/hooks/post-merge`);

  it("gives a trial real content that its git can restore, and stores the agent's", async () => {
    const root = withLfs();
    const before = stateOf(root);
    const trials = await trialsOf(root);
    const workspace = await trials.lease();
    expect(sh(workspace.root, "echo junk > x.big; git checkout -q x.big; cat x.big")).toBe("large");
    sh(workspace.root, "git lfs prune; echo larger > x.big");
    const result = await trials.save(workspace);
    await removeTree(trials.scratch);
    expect(gitIn(root, "show", `${result.ref}:x.big`)).toMatch(/^version https/);
    expect(stateOf(root)).toEqual(before);
    await applyResult(trials.repository, result);
    expect(sh(root, "cat x.big; git checkout -q x.big; cat x.big")).toBe("larger\nlarge");
  });

  it("is refused before any trial where content is missing", async () => {
    const root = withLfs();
    sh(root, "rm -r .git/lfs/objects");
    await expect(trialsOf(root, { at: "HEAD" })).rejects.toThrow(/x\.big is in Git LFS/);
  });

  it("works inside a submodule", async () => {
    const root = preparedBy(
      `git lfs install --local --skip-repo; cp -R ${withLfs()} lib; git submodule add ./lib lib; git commit -m Lib`,
    );
    expect(sh((await (await trialsOf(root)).lease()).root, "cat lib/x.big")).toBe("large");
  });
});

describe.runIf(isPosix)("submodules", () => {
  function withSubmodule() {
    const inner = repositoryWith({ "deep.txt": "deep\n" });
    const library = repositoryWith({ "lib.txt": "lib\n" });
    sh(library.root, `git submodule add ${inner.root} inner; git commit -m Inner`);
    return preparedBy(
      `git submodule add ${library.root} lib; git submodule update --init --recursive; git commit -m Lib`,
    );
  }

  it("are present in a trial, and stay submodules in its result", async () => {
    const root = withSubmodule();
    const result = await (await trialsOf(root)).run("cat lib/lib.txt lib/inner/deep.txt > seen");
    expect(changed(result)).toEqual(["added seen"]);
    expect(gitIn(root, "show", `${result.ref}:seen`)).toBe("lib\ndeep");
    expect(gitIn(root, "ls-tree", result.ref, "lib")).toMatch(/^160000 /);
  });

  it("keep the agent's work inside them", async () => {
    const root = withSubmodule();
    const trials = await trialsOf(root);
    const result = await trials.run("echo agent | tee -a seen lib/lib.txt lib/inner/deep.txt");
    expect(changed(result)).toEqual([
      "modified lib/inner/deep.txt",
      "modified lib/lib.txt",
      "added seen",
    ]);
    const again = await trials.lease();
    await again.apply(result);
    expect(sh(again.root, "cat lib/lib.txt")).toBe("lib\nagent");

    expect(await applyResult(trials.repository, result)).toEqual({
      applied: ["seen", "lib/lib.txt", "lib/inner/deep.txt"],
      conflicts: [],
    });
    expect(sh(root, "git -C lib status -s; cat lib/inner/deep.txt")).toBe(
      " m inner\n M lib.txt\ndeep\nagent",
    );
  });

  it("bring their uncommitted work, which no result holds", async () => {
    const root = withSubmodule();
    sh(root, "echo dirty >> lib/lib.txt; echo new > lib/inner/new.txt");
    const trials = await trialsOf(root);
    expect(trials.checkpoint.completeness).toMatchObject({ changedPaths: ["lib", "lib/inner"] });
    gitIn(root, "gc", "--prune=now");
    const result = await trials.run("cat lib/lib.txt lib/inner/new.txt > seen");
    expect(changed(result)).toEqual(["added seen"]);
    expect(gitIn(root, "show", `${result.ref}:seen`)).toBe("lib\ndirty\nnew");
  });
});

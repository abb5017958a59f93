import { describe, expect, it } from "vitest";
import { applyResult, branchFromResult } from "../../src/checkpoint/adopt";
import { repositoryWith } from "../support/repository";
import { edit, isPosix, overlay, sh, stateOf, TEN_LINES, trialsOf } from "./trials";

const FILES = { a: TEN_LINES, b: "b\n", bin: "\0old", ".gitignore": "local*\n" };

/** The user works `before` the checkpoint and `since`, and the agent in between. */
async function story({ before = "true", agent = "true", since = "true" }) {
  const user = repositoryWith(FILES);
  sh(user.root, before);
  const { repository, plan, run } = await trialsOf(user.root);
  const result = await run(agent, overlay({ "AGENTS.md": "harness\n" }));
  sh(user.root, since);
  return {
    ...user,
    apply: (paths?: string[]) => applyResult(repository, result, { paths }),
    branch: (name: string, withUncommitted: boolean) =>
      branchFromResult(repository, plan, result, { name, withUncommitted, message: "Do it" }),
  };
}

describe.runIf(isPosix)("applying a result", () => {
  it("merges with the user's edits, and leaves their staging as it was", async () => {
    const user = await story({
      before: "echo draft > draft",
      agent: `${edit("a", "10", "agent")}; echo more >> draft; rm b; printf '\\0new' > bin`,
      since: `${edit("a", "1", "staged")}; git add a; ${edit("a", "5", "unstaged")}`,
    });
    const { index } = stateOf(user.root);
    expect(await user.apply()).toEqual({ applied: ["a", "b", "bin", "draft"], conflicts: [] });
    expect(user.read("a")).toBe("staged\n2\n3\n4\nunstaged\n6\n7\n8\n9\nagent\n");
    expect([user.read("draft"), user.read("bin")]).toEqual(["draft\nmore\n", "\0new"]);
    expect(sh(user.root, "ls")).toBe("a\nbin\ndraft");
    expect(stateOf(user.root).index).toBe(index);
    expect(await user.apply()).toEqual({ applied: [], conflicts: [] });
  });

  it.each([
    ["the agent", { agent: "mv a moved", since: edit("a", "1", "one") }],
    ["the user", { agent: edit("a", "1", "one"), since: "mv a moved" }],
  ])("follows a file that %s renamed", async (_, script) => {
    const user = await story(script);
    expect((await user.apply()).conflicts).toEqual([]);
    expect(sh(user.root, "ls; head -1 moved")).toBe("b\nbin\nmoved\none");
  });

  it("applies only the chosen files, and both names of a renamed one", async () => {
    const user = await story({ agent: "mv a moved; echo agent > b" });
    await user.apply(["moved"]);
    expect(sh(user.root, "ls; cat b")).toBe("b\nbin\nmoved\nb");
    await expect(user.apply(["bin"])).rejects.toThrow(/did not change bin/);
  });

  it.each([
    ["an edited file", "b", "echo agent > b", "echo mine > b", "UU"],
    ["a staged file", "b", "echo agent > b", "echo mine > b; git add b", "UU"],
    ["an untracked file", "c", "echo agent > c", "echo mine > c", "AA"],
    ["an ignored file", "c", "echo agent > c", "echo mine > c; echo c >> .gitignore", "AA"],
    ["a binary file", "bin", "printf '\\0agent' > bin", "printf '\\0mine' > bin", "UU"],
    ["a file that the agent deleted", "b", "rm b", "echo mine > b", "UD"],
    [
      "an edit hidden from git",
      "b",
      "echo agent > b",
      "git update-index --assume-unchanged b; echo mine > b",
      "UU",
    ],
    [
      "a file that git skips",
      "b",
      "echo agent > b",
      "git update-index --skip-worktree b; echo mine > b",
      "UU",
    ],
  ])("leaves a conflict in the index for %s", async (_, path, agent, since, status) => {
    const user = await story({ agent: `${agent}; touch other`, since });
    expect(await user.apply()).toEqual({ applied: ["other"], conflicts: [path] });
    expect(user.git("status", "--porcelain", path)).toBe(`${status} ${path}`);
    expect(user.git("show", `:2:${path}`)).toContain("mine");
    expect(user.read(path)).toContain("mine");
  });

  it.each([
    ["a partly staged file", "echo staged > b; git add b; echo mine > b", /staged only in part/],
    ["an ignored folder", "mkdir c; echo mine > c/local", /where you have a folder/],
    ["a locked index", "echo mine > b; touch .git/index.lock", /index\.lock/],
  ])("changes nothing where %s is in the way", async (_, since, message) => {
    const user = await story({ agent: "echo agent > b; echo agent > c", since });
    const before = stateOf(user.root);
    await expect(user.apply()).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
    expect(stateOf(user.root)).toEqual(before);
  });
});

describe.runIf(isPosix)("a branch of a result", () => {
  const script = {
    before: `${edit("a", "1", "mine")}; touch draft`,
    agent: edit("a", "10", "agent"),
  };

  it("starts at the user's commit, without harness files or uncommitted work", async () => {
    const user = await story(script);
    const { files, index, head } = stateOf(user.root);
    await user.branch("work", false);
    expect(user.git("rev-parse", "work^")).toBe(user.git("rev-parse", "main"));
    expect(user.git("diff", "--numstat", "main", "work")).toBe("1\t1\ta");
    expect(user.git("show", "work:a")).toMatch(/^1\n.*agent$/s);
    expect(stateOf(user.root)).toMatchObject({ files, index, head });
  });

  it("holds the uncommitted work as a commit of its own, if the user agrees", async () => {
    const user = await story(script);
    await user.branch("work", true);
    expect(user.git("log", "--format=%s", "work")).toBe("Do it\nUncommitted work\nStart");
    expect(user.git("diff", "--numstat", "main", "work")).toBe("2\t2\ta\n0\t0\tdraft");
  });

  it("is refused where the work builds on uncommitted work that is to stay out", async () => {
    const user = await story({ before: "echo mine > draft", agent: "echo agent >> draft" });
    await expect(user.branch("work", false)).rejects.toThrow(/uncommitted work in draft/);
  });

  it.each(["main", "two words", "--force", "HEAD"])("cannot be named %j", async (name) => {
    const user = await story(script);
    const { refs } = stateOf(user.root);
    await expect(user.branch(name, true)).rejects.toThrow(/Choose another name/);
    expect(stateOf(user.root).refs).toEqual(refs);
  });
});

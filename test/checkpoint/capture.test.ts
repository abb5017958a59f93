import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openCheckpoint } from "../../src/checkpoint/open";
import { repositoryWith } from "../support/repository";
import { changed, contentsOf, edit, isPosix, overlay, sh, TEN_LINES, trialsOf } from "./trials";

const FILES = { "a.txt": TEN_LINES, ".gitignore": "node_modules/\n.env\n*.log\n" };

describe.runIf(isPosix)("a result", () => {
  it("is the agent's work alone, on the checkpoint as the user had it", async () => {
    const user = repositoryWith({ ...FILES, "AGENTS.md": "theirs\n", "old.txt": "moved\n" });
    user.write({ "draft.txt": "draft\n", ".env": "KEY=1\n" });
    const trials = await trialsOf(user.root, { copy: [".env"] });
    const result = await trials.run(
      `${edit("a.txt", "1", "one")}; mv old.txt new.txt; printf '\\0' > b.bin
       grep KEY .env; echo more >> AGENTS.md; echo more >> .env`,
      overlay({ "AGENTS.md": "harness\n", "skill.md": "skill\n" }),
      "echo built > built.txt",
    );
    expect(result.changes).toEqual([
      { path: "a.txt", status: "modified", insertions: 1, deletions: 1 },
      { path: "b.bin", status: "added" },
      { path: "new.txt", from: "old.txt", status: "renamed", insertions: 0, deletions: 0 },
    ]);
    expect(result.withheld).toContain("AGENTS.md");
    expect(user.git("rev-parse", result.ref, `${result.ref}^`)).toBe(
      `${result.commit}\n${result.base}`,
    );
    expect(sh(user.root, `git show ${result.ref}:AGENTS.md ${result.ref}:draft.txt`)).toBe(
      "theirs\ndraft",
    );
  });

  it.each([
    ["commits", "git add -A; git commit -m Work"],
    ["deletes its .git", "rm -rf .git"],
    ["starts a new repository", "rm -rf .git; git init"],
    ["leaves its index locked and broken", "echo junk > .git/index; touch .git/index.lock"],
    [
      "hides its work from git",
      "git update-index --assume-unchanged a.txt; echo '*' > .git/info/exclude",
    ],
    ["makes a nested repository of it", "git init lib"],
    ["commits in a nested repository", "cd lib; git init; git add .; git commit -m Lib"],
    ["leaves ignored files in a nested repository", "git init lib; touch lib/.env lib/x.log"],
  ])("holds the work of an agent that %s", async (_, then) => {
    const trials = await trialsOf(repositoryWith(FILES).root);
    const result = await trials.run(`echo x >> a.txt; mkdir lib; echo b > lib/b.txt; ${then}`);
    expect(changed(result)).toEqual(["modified a.txt", "added lib/b.txt"]);
  });

  it("holds an edit that keeps a file's size and time", async () => {
    const trials = await trialsOf(repositoryWith({ a: "aa\n" }).root);
    const result = await trials.run("cp -p a t; echo bb > a; touch -r t a; rm t");
    expect(changed(result)).toEqual(["modified a"]);
  });

  it.each([
    ["setup", "mkdir node_modules; touch node_modules/x", "true"],
    ["the agent", undefined, "mkdir node_modules; touch node_modules/x"],
  ])(
    "holds no copied file, nor packages from %s, once .gitignore is empty",
    async (_, setup, agent) => {
      const user = repositoryWith(FILES);
      user.write({ ".env": "KEY=1\n" });
      const trials = await trialsOf(user.root, { copy: [".env"] });
      const result = await trials.run(
        `${agent}; : > .gitignore; touch wanted.log`,
        overlay(),
        setup,
      );
      expect(changed(result)).toEqual(["modified .gitignore", "added wanted.log"]);
    },
  );

  it("holds no copied file that git does not ignore", async () => {
    const user = repositoryWith({ "a.txt": "a" });
    user.write({ ".env": "KEY=1\n" });
    const trials = await trialsOf(user.root, { copy: [".env"] });
    const { ref } = await trials.run("grep KEY .env; echo X=2 >> .env");
    expect(user.git("ls-tree", "--name-only", ref)).toBe("a.txt");
  });

  it("separates the agent's edit from setup's in one file, and joins them to regrade", async () => {
    const user = repositoryWith(FILES);
    const trials = await trialsOf(user.root);
    const setup = edit("a.txt", "1", "setup");
    const result = await trials.run(edit("a.txt", "10", "agent"), overlay(), setup);
    expect(user.git("show", `${result.ref}:a.txt`)).toMatch(/^1\n.*\nagent$/s);
    const again = await trials.lease(overlay(), setup);
    await again.apply(result);
    expect(readFileSync(join(again.root, "a.txt"), "utf8")).toMatch(/^setup\n.*\nagent\n$/s);
  });

  it.runIf(process.platform === "linux")("keeps a name that is not UTF-8", async () => {
    const user = repositoryWith(FILES);
    const trials = await trialsOf(user.root);
    const { ref } = await trials.run(`touch "$(printf 'caf\\351')"`, overlay({ "AGENTS.md": "" }));
    expect(user.git("diff", "--name-only", "main", ref)).toBe('"caf\\351"');
  });

  it("refuses a glob that copies nothing", async () => {
    await expect(trialsOf(repositoryWith(FILES).root, { copy: [".evn"] })).rejects.toThrow(
      'nothing to copy for ".evn"',
    );
  });

  it("leaves out what the agent's program wrote by itself", async () => {
    const trials = await trialsOf(repositoryWith({ "agent.json": "{}", "a.txt": "a" }).root);
    const workspace = await trials.lease();
    sh(workspace.root, "printf schema > agent.json; echo b > a.txt");
    const result = await workspace.capture({
      isByproduct: (_, before, after) => `${before} to ${after}` === "{} to schema",
    });
    expect(changed(result)).toEqual(["modified a.txt"]);
  });

  it("can be looked at, and saved, through the handle alone", async () => {
    const user = repositoryWith(FILES);
    const trials = await trialsOf(user.root);
    const workspace = await trials.lease(overlay({ "AGENTS.md": "harness" }));
    const other = await openCheckpoint(trials.repository, trials.plan);
    sh(workspace.root, "echo early > b.txt");
    const look = await (await other.reclaim(workspace.handle))!.capture({});
    expect(user.git("show", `${look.commit}:b.txt`)).toBe("early");
    expect(user.git("for-each-ref", "refs/forkpoint/experiments")).toBe("");
    expect(sh(workspace.root, "git status --porcelain")).toBe("?? b.txt");

    sh(workspace.root, "echo late > c.txt");
    expect(changed(await trials.save(workspace))).toEqual(["added b.txt", "added c.txt"]);
    await workspace.release();
    expect(await other.reclaim(workspace.handle)).toBeUndefined();
  });

  it("is saved despite stale locks, and git gc in mid-trial", async () => {
    const user = repositoryWith(FILES);
    sh(user.root, "echo dirty > b.txt; touch .git/index.lock");
    const trials = await trialsOf(user.root);
    const workspace = await trials.lease();
    sh(workspace.root, "echo work > c.txt");
    await workspace.capture({});
    user.git("gc", "--prune=now", "--aggressive");
    user.write({ ".git/refs/forkpoint/experiments/test/lane/1.lock": "" });
    const { ref } = await trials.save(workspace);
    expect(user.git("show", `${ref}:b.txt`, `${ref}:c.txt`)).toBe("dirty\nwork");
    expect(user.git("fsck", "--no-dangling", "--no-progress")).toBe("");
  });
});

describe.runIf(isPosix)("setup", () => {
  const INSTALL = `mkdir -p node_modules/a node_modules/b node_modules/.bin
    echo a > node_modules/a/index.js; echo b > node_modules/b/index.js
    ln -s ../a/index.js node_modules/.bin/a; echo lock > package-lock.json`;

  it.each([
    "echo x > node_modules/a/index.js; mkdir node_modules/.cache; rm package-lock.json",
    "cd node_modules; mv a t; mv b a; mv t b; rm .bin/a",
    "rm -r node_modules",
  ])("runs once for an install, and each clone is whole after `%s`", async (agent) => {
    const trials = await trialsOf(repositoryWith(FILES).root, { setupCommand: "npm ci" });
    const first = await trials.lease(overlay(), INSTALL);
    const installed = contentsOf(first.root);
    await first.release();
    for (let trial = 0; trial < 2; trial++) {
      const workspace = await trials.lease(overlay(), "exit 1");
      expect([workspace.setup, contentsOf(workspace.root)]).toEqual(["cloned", installed]);
      expect((await trials.save(workspace)).changes).toEqual([]);
      sh(workspace.root, agent);
      await workspace.release();
    }
  });

  it.each([
    ["does more than install", "npm ci && npm run db:reset", INSTALL],
    ["writes down its path", "npm ci", `${INSTALL}; pwd > node_modules/a/path`],
    ["links to its path", "npm ci", `${INSTALL}; ln -s "$PWD/a.txt" node_modules/link`],
    ["builds a Python environment", "npm ci", `${INSTALL}; mkdir .venv; touch .venv/python`],
  ])("runs in every trial when it %s", async (_, setupCommand, script) => {
    const trials = await trialsOf(repositoryWith(FILES).root, { setupCommand });
    const leases = await Promise.all([1, 2].map(() => trials.lease(overlay(), script)));
    expect(leases.map(({ setup }) => setup)).toEqual(["ran", "ran"]);
  });

  it("leaves nothing behind when it fails, and runs again for the next trial", async () => {
    const trials = await trialsOf(repositoryWith(FILES).root, { setupCommand: "npm ci" });
    await expect(trials.lease(overlay(), "touch half; exit 1")).rejects.toThrow();
    const { root, setup } = await trials.lease(overlay(), INSTALL);
    expect([setup, "half" in contentsOf(root)]).toEqual(["ran", false]);
  });
});

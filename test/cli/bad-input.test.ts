import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { promptsOf } from "../support/agent";
import { forkpoint } from "../support/cli";
import { CHECK, comparing, SOLVES, taskRepository } from "../support/comparison";
import { folderWith, gitIn } from "../support/repository";

const ONCE = ["--trials", "1", "--check", CHECK];

describe("bad input is refused before anything is created", () => {
  const { args } = comparing({ models: { a: SOLVES, b: SOLVES } }, ...ONCE);
  const own = args.slice(0, args.indexOf("--"));
  const legacyFile = join(folderWith({ "a.txt": Buffer.from("café", "latin1") }), "a.txt");
  const having = (...flags) => [...own, ...flags, ...args.slice(own.length)];

  test.each([
    ["an unknown revision", having("--at", "nope"), /nope/],
    [
      "a missing agent",
      [...own, "--", "no-such-agent"],
      /"no-such-agent" was not found. Looked in/,
    ],
    ["no agent", own, /No agent was chosen/],
    ["an unknown preset", [...own, "--agent", "clod"], /clod/],
    ["a model that is not offered", having("--variant", "model=c"), /"?c"?.*a.*b/],
    ["a missing harness", having("--variant", "harness=nowhere"), /nowhere is not a folder/],
    ["a malformed variant", having("--variant", "fast"), /Give `default`/],
    ["too many trials", having("--trials", "21"), /from 1 to 20/],
    ["an empty request", having("--prompt", " "), /request is empty/],
    [
      "a request in a legacy encoding",
      ["compare", "--prompt-file", legacyFile, "--agent", "codex"],
      /Save it as UTF-8/,
    ],
    ["a stray word", having("bug"), /too many arguments/],
    ["a policy that asks, with no terminal", having("--permissions", "edits"), /--permissions all/],
    ["an unknown comparison", ["show", "../x"], /has no comparison/],
  ])("%s", async (_, badArgs, message) => {
    const repository = taskRepository();
    const { code, stdout, stderr } = await repository.run(...badArgs);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
    expect(existsSync(repository.store)).toBe(false);
    expect(repository.git("for-each-ref", "refs/forkpoint")).toBe("");
  });

  test("a folder that is no repository, or has no commit", async () => {
    const folder = folderWith();
    expect(await forkpoint(folder, ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/git init/),
    });
    gitIn(folder, "init");
    expect(await forkpoint(folder, ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no commit/),
    });
  });

  test("a check that cannot run spends no agent run", async () => {
    const { agent, args } = comparing(
      { models: { a: SOLVES, b: SOLVES } },
      "--check",
      "no-such-runner",
    );
    const { code, stderr } = await taskRepository().run(...args);
    expect([code, promptsOf(agent)]).toEqual([2, []]);
    expect(stderr).toContain("`no-such-runner` cannot run");
  });
});

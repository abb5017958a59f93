// Root reads and removes anything, so as root these run without the capabilities that allow it.
import { chmodSync, readdirSync, rmdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { startForkpoint } from "../support/cli";
import { CHECK, comparing, outcomesOf, SOLVES, taskRepository } from "../support/comparison";
import { eventsIn } from "../support/faults";
import { folderWith } from "../support/repository";

const isRoot = process.getuid?.() === 0;
const AS_USER = isRoot ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] : [];

async function compareWith(run: string) {
  const repository = taskRepository({ "lib/old.txt": "old\n" });
  const steps = [...SOLVES, { run }];
  const flags = ["--check", CHECK, "--trials", "1", "--jobs", "1"];
  const { args } = comparing({ models: { a: steps, b: steps } }, ...flags);
  const env = { ...process.env, TMPDIR: folderWith() };
  const { json, stderr } = await startForkpoint(repository.root, args, env, AS_USER).finished;
  expect(json && outcomesOf(json), stderr).toEqual({ baseline: ["passed"], candidate: ["passed"] });
  const results = eventsIn(repository.store).flatMap(({ result }) => result ?? []);
  return { stderr, results, left: readdirSync(env.TMPDIR) };
}

test.skipIf(process.platform === "win32").each(["000", "644"])(
  "work in folders that the agent closed with mode %s is saved",
  async (mode) => {
    const { results, left } = await compareWith(
      `echo new > lib/old.txt; mkdir -p a/b; touch a/top.txt a/b/new.txt; chmod ${mode} lib a/b a`,
    );
    const paths = ["a/b/new.txt", "a/top.txt", "answer.txt", "lib/old.txt"];
    expect(results.map(({ changes }) => changes.map(({ path }) => path))).toEqual([paths, paths]);
    expect(left).toEqual([]);
  },
);

test.skipIf(process.platform === "win32")("a closed folder behind a link stays so", async () => {
  const outside = folderWith();
  chmodSync(outside, 0);
  await compareWith(`rm -r lib; ln -s ${outside} lib`);
  expect(statSync(outside).mode & 0o777).toBe(0);
  rmdirSync(outside);
});

test.runIf(isRoot)("another user's folder spoils no trial, and is named", async () => {
  const { stderr, results, left } = await compareWith(
    "mkdir -m 700 data && touch data/table && chown -R 12345 data",
  );
  expect(results.map(({ withheld }) => withheld)).toEqual([["data/"], ["data/"]]);
  expect(stderr).toMatch(new RegExp(`files of another user in .*${left[0]}`));
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { openProject } from "../../src/runner/project";
import { importBundle } from "../../src/share/bundle";
import { forkpoint } from "../support/cli";
import { CHECK, comparing, MISSES, SOLVES, taskRepository } from "../support/comparison";
import { folderWith, gitIn, repositoryWith } from "../support/repository";

const KEY = `sk-${"A1b2".repeat(6)}`;
const origin = taskRepository();
const file = join(folderWith(), "shared.forkpoint");
let result, agent, exported;

beforeAll(async () => {
  origin.write({ "notes.txt": "Not committed yet.\n" });
  const leaks = [{ say: `I looked in ${homedir()}/notes.` }, { write: "key.txt", text: KEY }];
  const models = { weak: [{ turns: [MISSES, leaks] }], strong: SOLVES };
  const request = ["--prompt", `Find the answer, as in ${homedir()}/notes. The key is ${KEY}.`];
  const flags = [...request, "--trials", "2", "--jobs", "1", "--check", CHECK];
  const comparison = comparing({ models }, ...flags);
  agent = comparison.agent;
  result = (await origin.run(...comparison.args)).json;
  exported = await origin.run("export", "last", "--output", file);
});

function colleague() {
  const root = folderWith();
  gitIn(root, "clone", "--quiet", "--no-local", origin.root, ".");
  const git = (...args: string[]) => gitIn(root, ...args);
  return { root, git, run: (...args: string[]) => forkpoint(root, ...args) };
}

const unpacked = () => JSON.parse(gunzipSync(readFileSync(file)).toString());
const filesBelow = (root: string) => readdirSync(root, { recursive: true }).sort();

function edited(edit) {
  const parcel = unpacked();
  const [comparison] = parcel.comparisons;
  edit(
    comparison,
    (type: string) => comparison.events.find((event) => event.type === type),
    parcel,
  );
  return join(
    folderWith({ "edited.forkpoint": gzipSync(JSON.stringify(parcel)) }),
    "edited.forkpoint",
  );
}

describe("a colleague who opens a bundle", () => {
  let clone, before;
  beforeAll(async () => {
    clone = colleague();
    before = filesBelow(clone.root);
    expect(await clone.run("import", file)).toMatchObject({ code: 0, stderr: "" });
  });

  test("sees the same verdict, trials and calls, and can apply a result", async () => {
    const { json } = await clone.run("show", result.experimentId, "--json");
    expect(json.contrasts).toEqual(result.contrasts);
    expect(json.trials).toEqual(result.trials);
    const { ref, artifactDirectory } = json.trials.at(-1);
    expect(clone.git("show", `${ref}:notes.txt`)).toBe("Not committed yet.");
    const trajectory = join(clone.root, ".git/forkpoint", artifactDirectory, "trajectory.jsonl");
    expect((await clone.run("trace", trajectory, "--json")).json.calls).toHaveLength(2);

    const other = colleague();
    await other.run("import", file);
    expect((await other.run("adopt", "last", "candidate", "1")).code).toBe(0);
    expect(readFileSync(join(other.root, "answer.txt"), "utf8")).toBe("42\n");
  });

  test("has nothing written but Forkpoint's store, its refs and their objects", () => {
    const added = filesBelow(clone.root).filter((path) => !before.includes(path));
    const own = /^\.git.(forkpoint|refs.forkpoint|objects.pack)/;
    expect(added.filter((path) => !own.test(path))).toEqual([]);
    expect(clone.git("status", "--porcelain")).toBe("");
  });

  test("does not get its commands run by resume or regrade", async () => {
    for (const args of [
      ["resume", "last", "--trials", "3", "--", ...agent.argv],
      ["regrade", "last"],
    ]) {
      expect(await clone.run(...args)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining("bundle"),
      });
    }
  });

  test("can open it again, as can its author, but never over other evidence", async () => {
    expect((await clone.run("import", file)).code).toBe(0);
    expect((await origin.run("import", file)).code).toBe(0);
    const other = edited((_, find) => (find("graded").grade.score = 7));
    expect(await clone.run("import", other)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("with other evidence"),
    });
  });
});

test("a bundle holds no secret or home path, and says which work stayed behind for that", async () => {
  const parcel = unpacked();
  const text = JSON.stringify(parcel, (key, value) => (key === "base64" ? atob(value) : value));
  expect(text).toContain("I looked in ~/notes.");
  expect(text).not.toContain(KEY);
  expect(text).not.toContain(homedir());
  expect(exported.stderr).toContain("leaves out the commit of 1 trial");

  const clone = colleague();
  await clone.run("import", file);
  const blob = origin.git("rev-parse", `${result.trials[1].ref}:key.txt`);
  expect(clone.git("cat-file", "--batch-check", "--batch-all-objects")).not.toContain(blob);
});

test("work that changes more than its evidence lists is neither applied nor branched", async () => {
  const clone = colleague();
  const understated = edited(({ events }) => {
    for (const { result } of events) if (result) result.changes = [];
  });
  await clone.run("import", understated);
  for (const flags of [[], ["--branch", "theirs"]]) {
    const { code, stderr } = await clone.run("adopt", "last", "candidate", "1", ...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining("answer.txt, which its evidence")]);
  }
  expect(clone.git("status", "--porcelain") + clone.git("branch", "--list", "theirs")).toBe("");
});

test("an imported log names no folder for recovery to act on", async () => {
  const clone = colleague();
  const path = edited((_, find) => {
    find("workspace-ready").root = find("trial-finished").keptAt = "/somewhere/else";
  });
  await importBundle(await openProject(clone.root), path);
  const log = join(clone.root, ".git/forkpoint/experiments", result.experimentId, "events.jsonl");
  expect(readFileSync(log, "utf8")).not.toContain("/somewhere/else");
});

describe("a bad bundle is refused, and leaves nothing", () => {
  const stray = (path: string) => (comparison) =>
    comparison.files.push({ path, base64: "", executable: false });
  test.each([
    ["a file outside its folder", stray("../../hooks/post-checkout"), /has no place/],
    ["a second log", stray("Events.jsonl"), /has no place/],
    ["a file below a file", stray("draft.json/a"), /has no place/],
    ["a branch", ({ refs }) => (refs["refs/heads/main"] = Object.values(refs)[0]), /has no place/],
    [
      "another trial's folder",
      (_, find) => (find("trial-started").artifactDirectory = "locks"),
      /has no place/,
    ],
    [
      "an option for a commit",
      (_, find) => (find("result-saved").result.base = "--output=a"),
      /has no place/,
    ],
    [
      "an unknown run",
      (_, find) => (find("locked").definition.contrasts[0].lanes[0] = "x"),
      /do not fit/,
    ],
    ["no lock", ({ locks }) => locks.pop(), /lock .* is missing/],
    ["a damaged event", (_, find) => delete find("graded").grade, /is not valid/],
    ["a newer format", (_, __, parcel) => (parcel.schemaVersion = "v2"), /schemaVersion must be/],
    [
      "a cut pack",
      (_, __, parcel) => (parcel.pack = parcel.pack.slice(0, 200)),
      /commits are damaged/,
    ],
    [
      "a missing commit",
      ({ refs }) => (refs[Object.keys(refs)[0]] = "1".repeat(40)),
      /lacks the commit/,
    ],
  ])("with %s", async (_, edit, message) => {
    const { root } = colleague();
    const before = filesBelow(root);
    await expect(importBundle(await openProject(root), edited(edit))).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
    expect(filesBelow(root)).toEqual(before);
  });

  test("in another repository, or when it is no bundle", async () => {
    const { root } = repositoryWith({ "other.txt": "" });
    const project = await openProject(root);
    await expect(importBundle(project, file)).rejects.toThrow(/this repository does not have/);
    writeFileSync(join(root, "cut"), readFileSync(file).subarray(0, 100));
    await expect(importBundle(project, join(root, "cut"))).rejects.toThrow(/no Forkpoint bundle/);
    expect(existsSync(project.store.root)).toBe(false);
  });
});

describe("text exports", () => {
  test("Markdown goes to stdout by default", async () => {
    const { stdout } = await origin.run("export", result.experimentId);
    expect(stdout).toContain("as in ~/notes. The key is [redacted].");
  });

  test("a trial exports as ATIF with no home path, and reads back to the same calls", async () => {
    const atif = join(folderWith(), "trial.json");
    await origin.run("export", "last", "baseline", "2", "--format", "atif", "--output", atif);
    expect(readFileSync(atif, "utf8")).toContain("I looked in ~/notes.");
    const trajectory = join(origin.store, result.trials[1].artifactDirectory, "trajectory.jsonl");
    const [read, recorded] = await Promise.all(
      [atif, trajectory].map((path) => origin.run("trace", path, "--json")),
    );
    expect(read.json.calls).toEqual(recorded.json.calls);
  });

  test.each([
    [["last", "--format", "atif"], "Name its run and number"],
    [["last", "baseline", "1", "--format", "bundle"], "Only ATIF"],
    [["nothing"], 'no comparison "nothing"'],
    [["last", "--output", "missing/folder/a.md"], "cannot be written"],
  ])("export %j is bad input", async (args, message) => {
    expect(await origin.run("export", ...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

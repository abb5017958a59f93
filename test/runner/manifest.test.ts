import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { planOf } from "../../src/checkpoint/plan";
import { digest } from "../../src/platform/digest";
import { lockManifest } from "../../src/runner/lock";
import { openProject } from "../../src/runner/project";
import { draftOf } from "../../src/runner/rerun";
import { readComparison } from "../../src/store/comparisons";
import { lockFolder } from "../../src/store/store";
import { promptsOf, scriptedAgent } from "../support/agent";
import { CHECK, MISSES, outcomesOf, SOLVES, taskRepository } from "../support/comparison";
import { folderWith } from "../support/repository";

const lane = (id, harnessId) => ({
  id,
  origin: "execute",
  harnessId,
  trials: 1,
  runtime: { profile: "acp-v1-stdio" },
});
const history = { id: "history", origin: "observed", trajectory: "past.jsonl" };
const ANOTHER_DIGEST = `sha256:${"0".repeat(64)}`;

function qoder(manifest, runtime = {}) {
  const tools = ["Read", "Write", "Edit", "Bash"];
  manifest.runtime = { host: "qoder", tools, allowedTools: [], disallowedTools: [], ...runtime };
  for (const { runtime } of manifest.lanes) runtime.profile = "qoder-default-v1";
}

async function experiment(change?, spell = (text) => text) {
  const repository = taskRepository();
  const project = await openProject(repository.root);
  const plan = await planOf(project.repository, "HEAD");
  const manifest = {
    schemaVersion: "harness-experiment.v1",
    harness: "./harnesses",
    checkpointRef: { plan: "checkpoint.json", digest: digest(plan) },
    task: { prompt: "prompt.md", grader: { kind: "shell-checks-v1", contract: "checks.json" } },
    runtime: { host: "acp", permissions: "all" },
    lanes: [lane("plain", "repository"), lane("guided", "hint")],
    contrasts: [{ id: "effect", lanes: ["plain", "guided"] }],
    trials: { seed: 1, order: "randomized" },
  };
  change?.(manifest);
  const folder = folderWith({
    "experiment.json": spell(JSON.stringify(manifest, undefined, 2)),
    "checkpoint.json": plan,
    "prompt.md": "Find the answer.\n",
    "checks.json": JSON.stringify({ checks: [{ command: CHECK }] }),
    "harnesses/hint/AGENTS.md": "It is 42.\n",
    "past.jsonl": `${JSON.stringify({ type: "tool-call-started", toolCallId: "1", toolName: "Read", input: { path: "answer.txt" } })}\n`,
  });
  symlinkSync(folderWith({ "prompt.md": "Outside." }), join(folder, "link"), "junction");
  return { ...repository, project, folder, path: join(folder, "experiment.json") };
}

test("a manifest runs, with a recorded run beside its fresh ones", async () => {
  const { run, path } = await experiment((manifest) => {
    manifest.lanes.unshift(history);
    manifest.contrasts.push({ id: "context", lanes: ["history", "plain", "guided"] });
  });
  const agent = scriptedAgent({
    models: { only: [{ if: "AGENTS.md", then: SOLVES, else: MISSES }] },
  });
  const { json } = await run("run", path, "--json", "--", ...agent.argv);
  expect(outcomesOf(json)).toEqual({ plain: ["failed"], guided: ["passed"] });
  expect(json.contrasts).toMatchObject([
    { id: "effect", status: "insufficient_evidence", attribution: { axis: "harness" } },
    { id: "context", status: "descriptive", attribution: { reason: "observed-lane-not-matched" } },
  ]);
});

test("`checkpoint` writes a plan without copied files, pins it, and overwrites nothing", async () => {
  const { run, write, git } = taskRepository();
  write({ "notes.txt": "uncommitted", ".env": "secret" });
  const file = join(folderWith(), "plan.json");
  const { stdout } = await run("checkpoint", file, "--copy", ".env");

  expect(JSON.parse(stdout)).toEqual({ plan: file, digest: digest(readFileSync(file)) });
  git("gc", "--prune=now");
  const { working } = JSON.parse(readFileSync(file, "utf8")).dirty;
  expect(git("diff", "--name-only", "HEAD", working)).toBe("notes.txt");
  expect((await run("checkpoint", file)).code).toBe(2);
});

test("a manifest saved with a BOM, CRLF, comments and trailing commas gives the same lock", async () => {
  const { project, path, folder } = await experiment();
  const clean = await readComparison(project.store, await lockManifest(project, path));
  const text = readFileSync(path, "utf8");
  const saved =
    `\uFEFF// mine\n${text.replace('"randomized"', '"randomized", /* last */')}`.replaceAll(
      "\n",
      "\r\n",
    );
  writeFileSync(join(folder, "saved.json"), saved);
  const other = await readComparison(
    project.store,
    await lockManifest(project, join(folder, "saved.json")),
  );

  expect(other.lockDigest).toBe(clean.lockDigest);
  expect(other.manifestHash).toBe(digest(saved));
  expect(readdirSync(join(project.store.root, "locks"))).toHaveLength(1);
});

test("a lock does not follow its sources, and refuses to run once it is changed", async () => {
  const { project, path, folder, run } = await experiment();
  const id = await lockManifest(project, path);
  const agent = scriptedAgent({ models: { only: SOLVES } });
  writeFileSync(join(folder, "prompt.md"), "Something else.");
  await run("resume", id, "--", ...agent.argv);
  expect(promptsOf(agent).map(({ prompt }) => prompt)).toEqual([
    "Find the answer.",
    "Find the answer.",
  ]);

  const { lockDigest } = await readComparison(project.store, id);
  writeFileSync(join(lockFolder(project.store, lockDigest), "prompt.md"), "Something else.");
  expect((await run("resume", id, "--trials", "2", "--", ...agent.argv)).stderr).toContain(
    "prompt.md was changed",
  );
});

test("a manifest's comparison can be run again as a draft", async () => {
  const { project, path } = await experiment();
  const { variants, grading, request } = await draftOf(project, await lockManifest(project, path));
  expect([request, grading.checks[0].command, variants[0].harness]).toEqual([
    "Find the answer.",
    CHECK,
    undefined,
  ]);
  expect(existsSync(join(variants[1].harness, "AGENTS.md"))).toBe(true);
});

test.each([
  [(m) => (m.checkpointRef.digest = ANOTHER_DIGEST), /but the manifest expects sha256:0+\./],
  [(m) => (m.checkpointRef.baseCommit = "abc"), /checkpointRef\.baseCommit is not a known field/],
  [(m) => (m.task.prompt = "/etc/hostname"), /task\.prompt.*relative path/],
  [(m) => (m.task.prompt = "C:/prompt.md"), /task\.prompt.*relative path/],
  [(m) => (m.task.prompt = "a\\prompt.md"), /forward slashes/],
  [(m) => (m.task.prompt = "a/../prompt.md"), /no "\.\."/],
  [(m) => (m.task.prompt = "link/prompt.md"), /a link that leads out/],
  [(m) => (m.task.prompt = "gone.md"), /gone\.md, which does not exist/],
  [(m) => delete m.trials, /trials is missing/],
  [(m) => (m.contrasts[0].axis = "model"), /contrasts\[0\]\.axis is not a known field/],
  [(m) => (m.contrasts[0].lanes[1] = "nope"), /unknown lane "nope"/],
  [(m) => (m.contrasts[0].lanes[1] = "plain"), /names lane "plain" twice/],
  [(m) => m.contrasts.push(m.contrasts[0]), /two contrasts have the id "effect"/],
  [(m) => (m.lanes[1].id = "Plain"), /two lanes have the id "plain"/],
  [
    (m) => (m.lanes[1].trials = 21),
    /lanes\[1\]\.trials: expected integer to be less or equal to 20/,
  ],
  [(m) => (m.lanes[1].runtime.host = "qoder"), /lanes\[1\]\.runtime\.host is not a known field/],
  [(m) => (m.lanes[1].runtime.profile = "qoder-default-v1"), /needs the profile acp-v1-stdio/],
  [(m) => (m.lanes[1].harnessId = "absent"), /absent/],
  [(m) => (m.lanes = [history, { ...history, id: "other" }]), /at least one lane/],
  [
    (m) => m.lanes.push({ ...history, startCheckpointDigest: ANOTHER_DIGEST }),
    /started from another checkpoint/,
  ],
  [
    (m) =>
      m.lanes.push(history, { ...history, id: "b" }) &&
      m.contrasts.push({ id: "c", lanes: ["history", "b"] }),
    /only observed lanes/,
  ],
  [(m) => (m.runtime.command = ["sh"]), /runtime\.command is not a known field/],
  [(m) => (m.runtime.host = "pi"), /runtime\.host must be "acp" or "qoder", not "pi"/],
  [(m) => (m.runtime.tools = ["Read"]), /runtime\.tools must be empty/],
  [(m) => (m.policy = { minimumMatchedPairs: 1 }), /minimumMatchedPairs/],
  [(m) => qoder(m, { tools: ["Read"] }), /runtime\.tools must hold Write/],
  [(m) => qoder(m, { disallowedTools: ["Bash"] }), /must not hold Bash/],
  [(m) => qoder(m, { allowedTools: ["Bash"] }), /allowedTools must be empty/],
  [(m) => qoder(m, { network: "deny" }), /needs WebFetch and WebSearch/],
])("a faulty manifest is refused, and nothing is stored: %$", async (change, message) => {
  const { project, path, store } = await experiment(change);
  await expect(lockManifest(project, path)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
  expect(existsSync(store)).toBe(false);
});

test.each([
  [
    (text) => text.replace('"harness":', '"harness"'),
    /not valid JSON: colon expected at line 3, column 13/,
  ],
  [(text) => text + " ".repeat(5 * 2 ** 20), /5\.1 MiB, and the limit is 4 MiB/],
])("a manifest that cannot be read says why: %$", async (spell, message) => {
  const { project, path } = await experiment(undefined, spell);
  await expect(lockManifest(project, path)).rejects.toThrow(message);
});

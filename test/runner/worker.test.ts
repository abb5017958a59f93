// The editor's way of running a comparison: in a worker process, followed through the log.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { emptyDraft } from "../../src/evidence/draft";
import { lockDraft, previewDraft } from "../../src/runner/draft";
import { openProject } from "../../src/runner/project";
import { currentResult } from "../../src/runner/results";
import { followComparison, readComparison } from "../../src/store/comparisons";
import { referencePath } from "../../src/store/store";
import { startJob, Worker } from "../../src/worker/client";
import { scriptedAgent } from "../support/agent";
import { CHECK, SOLVES, taskRepository } from "../support/comparison";
import { eventually } from "../support/faults";

const DRAFT = {
  ...emptyDraft(),
  request: "Find the answer.",
  variants: [{ model: "a" }, { model: "b" }],
  trials: 2,
};

async function started(steps, jobs) {
  const repository = taskRepository();
  const project = await openProject(repository.root);
  const experimentId = await lockDraft(project, DRAFT);
  const launch = scriptedAgent({ models: { a: steps, b: steps } });
  const live = { comparison: await readComparison(project.store, experimentId) };
  const following = followComparison(
    project.store,
    experimentId,
    (comparison) => (live.comparison = comparison),
  );
  const job = startJob(repository.root, "run", { experimentId, launch, prices: {}, jobs });
  const pending = () =>
    live.comparison.attempts.flatMap(({ runId, permissions }) =>
      permissions
        .filter(({ decision }) => !decision)
        .map(({ request }) => ({ runId, requestId: request.requestId })),
    );
  const ended = async () => {
    await job.done;
    await eventually(() => live.comparison.stop);
    following.dispose();
    return live.comparison;
  };
  return { ...repository, project, job, live, pending, ended };
}

test("one answer serves every identical request, and is never repeated as always", async () => {
  const { project, job, pending, ended } = await started([{ ask: "echo hello > said.txt" }], 2);
  await eventually(() => pending().length === 2);
  job.answer({ ...pending()[0], optionId: "not-offered", everywhere: true });
  job.answer({ ...pending()[0], optionId: "always", everywhere: true });

  const comparison = await ended();
  const decisions = comparison.attempts.map(
    ({ permissions: [{ decision }] }) => `${decision.by} ${decision.optionId}`,
  );
  expect(decisions.sort()).toEqual(["person always", "repeat once", "repeat once", "repeat once"]);
  expect(comparison.attempts.map(({ result }) => result.changes[0].path)).toEqual(
    Array(4).fill("said.txt"),
  );
  expect(await readComparison(project.store, comparison.experimentId)).toEqual(comparison);
});

test("work in progress can be looked at, and cancelling leaves its request unanswered", async () => {
  const { project, job, live, pending, ended, git } = await started(
    [...SOLVES, { ask: "echo hello" }],
    1,
  );
  await eventually(() => pending().length === 1);
  const { commit } = await currentResult(project, live.comparison, live.comparison.attempts[0]);
  expect(git("show", `${commit}:answer.txt`)).toBe("42");
  expect(git("for-each-ref", "refs/forkpoint/experiments")).toBe("");

  job.cancel();
  const { stop, attempts } = await ended();
  expect(stop.reason).toBe("cancelled");
  expect(attempts).toMatchObject([
    {
      permissions: [{ decision: { by: "nobody" } }],
      result: { changes: [{ path: "answer.txt" }] },
    },
  ]);
});

test("checks can be tried before a run, and bad input keeps its kind across processes", async () => {
  const { root, git } = taskRepository();
  const checks = [{ command: CHECK }, { command: "exit 0" }];
  const grade = await startJob(root, "tryChecks", { draft: { ...DRAFT, grading: { checks } } })
    .done;
  expect(grade.checks.map(({ passed }) => passed)).toEqual([false, true]);
  expect(git("for-each-ref", "refs/forkpoint")).toBe("");
  await expect(startJob(root, "tryChecks", { draft: DRAFT }).done).rejects.toMatchObject({
    name: "InputError",
  });
});

test("one worker runs jobs side by side, and cancels each alone", async () => {
  const worker = new Worker(taskRepository().root);
  const trying = (command: string) =>
    worker.start("tryChecks", { draft: { ...DRAFT, grading: { checks: [{ command }] } } });
  const endless = trying(`node -e "setInterval(() => {}, 1000)"`);
  expect((await worker.start("preview", { draft: DRAFT }).done).problems).toEqual([]);
  const quick = trying("exit 0");
  worker.close();
  endless.cancel();
  await expect(endless.done).rejects.toMatchObject({ name: "AbortError" });
  expect((await quick.done).passed).toBe(true);
  expect((await trying("exit 1").done).passed).toBe(false);
});

test("another extension's session is locked as the Reference, with its trace", async () => {
  const { root } = taskRepository();
  const lent = {
    ...{ adapterId: "decks", label: "A deck", turns: [DRAFT.request], turn: 1 },
    ...{ requestVerified: true, identity: {}, gaps: [] },
    events: [{ type: "user-message", text: "Recorded elsewhere" }],
  };
  const draft = { ...DRAFT, reference: { adapterId: "decks", itemId: "q3" } };
  const experimentId = await startJob(root, "lock", { draft, lent }).done;
  const { store } = await openProject(root);
  const comparison = await readComparison(store, experimentId);
  const [{ id, label }] = comparison.definition.lanes;
  expect(label).toBe("A deck");
  expect(JSON.parse(readFileSync(referencePath(store, comparison, id), "utf8"))).toEqual(
    lent.events[0],
  );
});

test("a preview creates nothing, and names each problem", async () => {
  const { root, git, write } = taskRepository();
  write({ "AGENTS.md": "New.\n" });
  const project = await openProject(root);
  const objects = git("count-objects");

  const { definition, problems } = await previewDraft(project, {
    ...DRAFT,
    variants: [{ harness: "@HEAD" }, {}],
  });
  expect(problems).toEqual([]);
  expect(definition.lanes.map(({ delivered }) => delivered.removed)).toEqual([["AGENTS.md"], []]);
  expect(git("count-objects")).toBe(objects);
  const faulty = await previewDraft(project, { ...DRAFT, request: "", at: "nope" });
  expect(faulty.problems).toEqual([
    expect.stringContaining("request is empty"),
    expect.stringContaining("nope"),
  ]);
});

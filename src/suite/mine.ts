// Builds a suite from history: commits whose own tests tell a solution from its starting point.
import { emptyDraft } from "../evidence/draft";
import type { Grade } from "../evidence/grade";
import type { Finding } from "../evidence/suite-standing";
import { InputError } from "../platform/errors";
import { resolveCommit } from "../platform/git/revisions";
import { tryChecks } from "../runner/checks";
import type { Control } from "../runner/control";
import type { Project } from "../runner/project";
import { candidateOf, recentCommits, requestOf, type Commit } from "./candidates";
import {
  appendTask,
  nameTask,
  recipeOf,
  suiteAt,
  type Recipe,
  type Suite,
  type Task,
} from "./file";
import { draftOfTask } from "./task";

export const MINING_DEFAULTS = { tasks: 10, commits: 200 };

export interface MineInput {
  path: string;
  /** What it leaves open comes from the suite, if the file exists. */
  recipe: Recipe;
  /** Stop once this many tasks are added. */
  tasks?: number;
  /** Look at no more than this many commits. */
  commits?: number;
  from?: string;
}

/** Each task is written as soon as it is found, so cancelling loses none. */
export async function mineSuite(
  project: Project,
  input: MineInput,
  control: Control,
): Promise<{ suite: Suite; findings: Finding[] }> {
  const { tasks: wanted = MINING_DEFAULTS.tasks, commits: most = MINING_DEFAULTS.commits } = input;
  let suite = await suiteAt(input.path, input.recipe);
  const recipe = recipeOf(suite, input.recipe);
  if (recipe.grading.checks.length === 0) {
    throw new InputError('Mining needs a command that runs the tests, as in --check "npm test".');
  }
  const head = await resolveCommit(project.repository, input.from ?? "HEAD");
  const commits = await recentCommits(project.repository, head, most);
  const goal = suite.tasks.length + wanted;
  const findings: Finding[] = [];

  for (const [index, commit] of commits.entries()) {
    if (suite.tasks.length >= goal || control.signal.aborted) break;
    const subject = commit.message.split("\n", 1).join("");
    const say = (text: string) =>
      control.onProgress(
        `[${index + 1}/${commits.length}] ${commit.id.slice(0, 7)} ${subject}: ${text}`,
      );
    const found = await examine(project, suite, recipe, commit, { ...control, onProgress: say });
    if ("reason" in found) {
      say(`dropped. ${found.reason}`);
      findings.push({ commit: commit.id, subject, reason: found.reason });
    } else {
      suite = await appendTask(suite, found);
      say(`kept as ${found.id}`);
      findings.push({ commit: commit.id, subject, taskId: found.id });
    }
  }
  return { suite, findings };
}

async function examine(
  project: Project,
  suite: Suite,
  recipe: Required<Recipe>,
  commit: Commit,
  control: Control,
): Promise<Task | { reason: string }> {
  if (suite.tasks.some((task) => task.commit === commit.id)) {
    return { reason: "It is in the suite already." };
  }
  const candidate = await candidateOf(project.repository, commit, recipe.grading);
  if ("reason" in candidate) return candidate;
  const task = { ...nameTask(suite, requestOf(commit.message)), ...candidate, ...recipe };
  try {
    const reason = await faultOf(project, suite, task, control);
    return reason ? { reason } : task;
  } catch (error) {
    if (control.signal.aborted) return { reason: "Mining was cancelled." };
    if (!(error instanceof InputError)) throw error;
    return { reason: error.message };
  }
}

/** Grades the parent and the commit as trials are graded, each twice and in a fresh workspace. */
async function faultOf(project: Project, suite: Suite, task: Task, control: Control) {
  const { draft, hidden } = await draftOfTask(project.repository, suite, task, emptyDraft());
  const gradeAt = (at: string | undefined, doing: string) => {
    control.onProgress(doing);
    return tryChecks(project, { ...draft, at, variants: [{}, {}] }, control, { hidden });
  };
  const before = await gradeAt(task.at, "testing its parent");
  const unrunnable = before.checks.find((check) => check.hard && check.unrunnable);
  if (unrunnable) return `On its parent: ${describe(unrunnable)}`;
  if (before.passed) return "Its tests pass on its parent too.";
  const after = await gradeAt(task.commit, "testing it");
  const failure = after.checks.find((check) => check.hard && !check.passed);
  if (failure) return `Its tests fail on the commit itself: ${describe(failure)}`;

  if ((await gradeAt(task.at, "testing its parent again")).passed) {
    return "Its tests are flaky: on a repeat they passed on its parent.";
  }
  if (!(await gradeAt(task.commit, "testing it again")).passed) {
    return "Its tests are flaky: on a repeat they failed on the commit.";
  }
  return undefined;
}

function describe({ command, id, detail }: Grade["checks"][number]): string {
  return `\`${command ?? id}\`. ${detail}`;
}

// The steps of grading that every kind of grader shares.
import type { CheckResult, Grade } from "../evidence/grade";
import type { Bundle } from "../platform/bundle";
import { layFiles } from "./files";
import type { Subject } from "./grader";
import { protectedEditsOf, type Protection } from "./protect";
import { checkScope } from "./scope";

export interface Rubric extends Protection {
  hidden?: Bundle;
  scope?: { expectedFiles: string[]; weight: number };
  /** Runs each check as its result is asked for. */
  check(subject: Subject): AsyncIterable<CheckResult>;
}

export async function gradeSubject(rubric: Rubric, subject: Subject): Promise<Grade> {
  const { scope, hidden = [] } = rubric;
  const edits = await protectedEditsOf(rubric, subject);
  await layFiles(subject.root, [
    ...edits.map(({ path, ours }) => [path, ours] as const),
    ...hidden,
  ]);

  const inScope =
    scope && subject.changes && checkScope(subject.changes, scope.expectedFiles, scope.weight);
  const checks = inScope ? [inScope] : [];
  for await (const result of rubric.check(subject)) checks.push(result);
  const grade = { passed: !checks.some(isDecisiveFailure), score: scoreOf(checks), checks };
  if (edits.length === 0) return grade;

  const flagged = { ...grade, protectedEdits: edits.map(({ path }) => path) };
  // Hidden tests replace the agent's version either way, so such an edit cannot be the reason.
  const own = edits.filter(({ path }) => !rubric.hidden?.has(path));
  if (grade.passed || inScope?.passed === false || own.length === 0) return flagged;
  await layFiles(subject.root, [
    ...own.map(({ path, theirs }) => [path, theirs] as const),
    ...hidden,
  ]);
  return { ...flagged, passesWithOwnTests: await passes(rubric, subject) };
}

/** A second look, which stops at the first failure and leaves the first one's logs alone. */
async function passes(rubric: Rubric, subject: Subject): Promise<boolean> {
  const saveLog = (checkId: string, output: string) =>
    subject.saveLog(`${checkId}-own-tests`, output);
  for await (const result of rubric.check({ ...subject, saveLog })) {
    if (isDecisiveFailure(result)) return false;
  }
  return true;
}

function isDecisiveFailure({ hard, passed }: CheckResult): boolean {
  return hard && !passed;
}

function scoreOf(checks: CheckResult[]): number {
  const weightOf = (some: CheckResult[]) => some.reduce((sum, { weight }) => sum + weight, 0);
  if (checks.length === 0) return 100;
  const share = weightOf(checks.filter(({ passed }) => passed)) / weightOf(checks);
  return Math.round(share * 10_000) / 100;
}

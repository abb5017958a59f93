// Runs one shell check and says what came of it.
import prettyMs from "pretty-ms";
import type { CheckResult, TestResult } from "../evidence/grade";
import { runShell } from "../platform/process/shell";
import type { PlannedCheck } from "./contract";
import type { Subject } from "./grader";

/** The results go into the comparison's log, which every view reads whole. */
const TESTS_KEPT = 500;

/** How the shell and the usual runners say that a command itself is missing. */
const MISSING_COMMAND = [
  // A script's own errors carry its name, and may be about a program that the agent is to write.
  /^(\/bin\/)?sh: ((line )?1: )?[^:]+: ((command )?not found|Permission denied|No such file)/,
  /is not recognized as an internal or external command/,
  /^(npm \S+| *ERR_PNPM_NO_SCRIPT) +Missing script: /i,
  /^error Command "[^"]*" not found/,
  /^\S+: No module named pytest/,
  /^make: \*{3} No rule to make target [`'][^']*'\./,
  /^error: no such (sub)?command: /,
];
/** Further down, such a line comes from a test that has started. */
const OPENING_LINES = 6;

export async function runCheck(check: PlannedCheck, subject: Subject): Promise<CheckResult> {
  const { id, command, weight, required: hard, junit } = check;
  const { root: cwd, env, signal } = subject;
  const redact = (text: string) => subject.redact(text);
  const timeoutMs = check.timeoutSeconds * 1000;
  const readReports = junit && (await (await import("./junit")).watchReports(cwd, junit, redact));
  const run = await runShell(command, { cwd, env, timeoutMs, signal, redact });
  const log = await subject.saveLog(id, run.output);
  const result = { id, hard, weight, command, durationMs: run.durationMs, log };

  if (run.timedOut) {
    return { ...result, passed: false, detail: `Timed out after ${prettyMs(timeoutMs)}.` };
  }
  const obstacle = obstacleOf(run);
  if (obstacle) {
    return { ...result, passed: false, unrunnable: true, detail: `Could not run: ${obstacle}` };
  }
  const exit = run.exitCode === undefined ? "Ended by a signal." : `Exited with ${run.exitCode}.`;
  if (!readReports) return { ...result, passed: run.exitCode === 0, detail: exit };

  const tests = await readReports();
  const having = (status: TestResult["status"]) => tests.filter((test) => test.status === status);
  const [failed, skipped, passed] = [having("failed"), having("skipped"), having("passed")];
  const counts = `Tests: ${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped.`;
  return {
    ...result,
    passed: run.exitCode === 0 && failed.length === 0,
    detail: `${exit} ${tests.length > 0 ? counts : `It wrote no JUnit results to ${junit}.`}`,
    tests: [...failed, ...skipped, ...passed].slice(0, TESTS_KEPT),
  };
}

/** The line of output that says why a command never got to check anything. */
function obstacleOf({ exitCode, output }: { exitCode?: number; output: string }) {
  if (!exitCode) return undefined;
  const opening = output.split(/\r?\n/, OPENING_LINES);
  return opening.find((line) => MISSING_COMMAND.some((sign) => sign.test(line)))?.slice(0, 200);
}

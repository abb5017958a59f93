import type { FileChange } from "../evidence/checkpoint";
import type { Grade, GraderSummary } from "../evidence/grade";
import type { Bundle, BundledFile } from "../platform/bundle";

export interface Grader {
  summary: GraderSummary;
  /** The contract, as `contract.json`, and every file that it names: what a lock must hold. */
  files: Bundle;
  /** Absolute paths of the files and folders that trials must not see. */
  sources: string[];
  /** Whether several trials may be graded at once. */
  parallel: boolean;
  /** May change the subject's files. Rejects if the signal aborts. */
  grade(subject: Subject): Promise<Grade>;
}

/** A folder to grade: a trial's work, a stored result, or the untouched checkpoint. */
export interface Subject {
  root: string;
  env: NodeJS.ProcessEnv;
  /** What the agent changed. Absent for the untouched checkpoint, which has no scope to check. */
  changes?: FileChange[];
  /** A file as it was before the agent started. */
  readStart(path: string): Promise<BundledFile | undefined>;
  /** Takes secrets out of text. */
  redact(text: string): string;
  /** Stores a check's redacted output, and returns the value for the result's `log`. */
  saveLog(checkId: string, output: string): Promise<string>;
  signal: AbortSignal;
}

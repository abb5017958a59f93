import { Type, type Static } from "@sinclair/typebox";
import { LIMITS } from "./limits";
import { closed, Digest, Id, oneOf, Text } from "./shapes";

export const GraderKind = oneOf("shell-checks-v1", "readme-package-v1");
export type GraderKind = Static<typeof GraderKind>;

/** A shell command that passes by exiting with 0. */
export const Check = closed({
  command: Text,
  id: Type.Optional(Id),
  weight: Type.Optional(Type.Number({ exclusiveMinimum: 0 })),
  /** A check that is not required only adds to the score. */
  required: Type.Optional(Type.Boolean()),
  timeoutSeconds: Type.Optional(
    Type.Number({ exclusiveMinimum: 0, maximum: LIMITS.timeoutSeconds }),
  ),
  /** A glob for the JUnit XML reports that the command writes. */
  junit: Type.Optional(Text),
});
export type Check = Static<typeof Check>;

/** How results are graded, as a person chooses it in the Builder, on the command line or in a suite. */
export const Grading = closed({
  checks: Type.Array(Check),
  /** Globs that are protected besides the defaults. */
  protect: Type.Optional(Type.Array(Text)),
  /** Globs that the agent may change although they are protected. */
  unprotect: Type.Optional(Type.Array(Text)),
  /** A folder whose files are laid over each result for grading only. */
  hidden: Type.Optional(Text),
  /** Lets several trials be graded at once, for checks that share no port or file. */
  parallel: Type.Optional(Type.Boolean()),
});
export type Grading = Static<typeof Grading>;

export const GraderSummary = Type.Object({
  kind: GraderKind,
  contractHash: Digest,
  /** Every shell command that grading runs. */
  commands: Type.Array(Type.String()),
  protectedGlobs: Type.Array(Type.String()),
  hiddenFiles: Type.Array(Type.String()),
});
export type GraderSummary = Static<typeof GraderSummary>;

export const TestResult = Type.Object({
  name: Type.String(),
  status: oneOf("passed", "failed", "skipped"),
  message: Type.Optional(Type.String()),
});
export type TestResult = Static<typeof TestResult>;

export const CheckResult = Type.Object({
  id: Type.String(),
  passed: Type.Boolean(),
  /** Required for the trial to pass. */
  hard: Type.Boolean(),
  weight: Type.Number(),
  detail: Type.String(),
  command: Type.Optional(Type.String()),
  durationMs: Type.Optional(Type.Number()),
  /** The command could not be started at all, so it says nothing of the code. */
  unrunnable: Type.Optional(Type.Boolean()),
  /** The file that holds the command's output, relative to the store. */
  log: Type.Optional(Type.String()),
  tests: Type.Optional(Type.Array(TestResult)),
});
export type CheckResult = Static<typeof CheckResult>;

export const Grade = Type.Object({
  passed: Type.Boolean(),
  /** 0 to 100, by weight. */
  score: Type.Number(),
  checks: Type.Array(CheckResult),
  /** Protected files that the agent changed, and that were put back before grading. */
  protectedEdits: Type.Optional(Type.Array(Type.String())),
  /** The checks fail, but pass once the agent's edits to protected files are left in. */
  passesWithOwnTests: Type.Optional(Type.Boolean()),
});
export type Grade = Static<typeof Grade>;

/** A person's judgement, for work that no command can judge. */
export const Mark = Type.Object({ passed: Type.Boolean(), note: Type.String() });
export type Mark = Static<typeof Mark>;

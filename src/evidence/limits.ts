// Every stated limit and default. The limits lie well above real use; docs/limits.md lists them.
const KIB = 1024;
const MIB = 1024 * KIB;

export const LIMITS = {
  lanes: 6,
  trials: 20,
  /** Manifests, plans, grader contracts, catalogs, suites and .harness files. */
  documentBytes: 4 * MIB,
  requestBytes: MIB,
  /** All files of one harness, or all hidden tests. */
  bundleBytes: 64 * MIB,
  frameBytes: 32 * MIB,
  /** What is kept of one tool call's, check's or setup command's output. */
  outputBytes: 256 * KIB,
  trajectoryBytes: 512 * MIB,
  sessionBytes: 2048 * MIB,
  /** A shared bundle, unpacked. */
  sharedBytes: 480 * MIB,
  /** Timers overflow soon after 24 days; a day is already far more than a trial needs. */
  timeoutSeconds: 24 * 60 * 60,
} as const;

export const DEFAULTS = {
  trials: 5,
  jobs: 4,
  timeoutSeconds: 30 * 60,
  checkTimeoutSeconds: 10 * 60,
  permissions: "edits",
} as const;

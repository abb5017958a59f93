// How a suite's files are recognised. They hold tasks' tests and solutions, so no trial may see them.
export const SUITE_FORMAT = "forkpoint-suite";
export const SUITE_SUFFIX = ".suite.json";
/** Beside a suite file, holds what a task needs that no commit has. */
export const TASK_FOLDER = ".forkpoint-tasks";

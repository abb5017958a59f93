import { graderFor } from "../../src/grading/load";
import { openRepository } from "../../src/platform/git/repository";
import { changesBetween, readFileAt } from "../../src/platform/git/trees";
import { repositoryWith } from "../support/repository";

/** A repository that starts as `start`, and in which an agent then did `work`: files or a function. */
export async function subjectOf(start, work) {
  const repo = repositoryWith(start);
  const before = repo.git("rev-parse", "HEAD");
  if (typeof work === "function") work(repo);
  else repo.write(work);
  const after = repo.commit({});
  const repository = await openRepository(repo.root);
  const logs = {};
  const subject = {
    root: repo.root,
    env: process.env,
    changes: await changesBetween(repository, before, after),
    readStart: (path) => readFileAt(repository, before, path),
    redact: (text) => text.replaceAll("hunter2", "[redacted]"),
    saveLog: async (id, output) => ((logs[id] = output), `${id}.log`),
    signal: new AbortController().signal,
  };
  return { repo, subject, logs };
}

export async function grade(start, work, grading, options = {}) {
  const { repo, subject, logs } = await subjectOf(start, work);
  const grader = await graderFor(grading, { root: repo.root, ...options });
  return { ...(await grader.grade(subject)), repo, logs };
}

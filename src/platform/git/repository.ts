import { realpath } from "node:fs/promises";
import { InputError } from "../errors";
import { git, GitError } from "./run";

/** All three paths are absolute, with links resolved. */
export interface Repository {
  /** The top of the working tree. */
  root: string;
  /** The git directory that all linked worktrees share. */
  commonDir: string;
  /** This working tree's own git directory, which holds its index. */
  gitDir: string;
}

/** The first version that can merge without a working tree. */
const OLDEST_GIT = { major: 2, minor: 38 };

/** The repository that `cwd` lies in. It has a working tree and at least one commit. */
export async function openRepository(cwd: string): Promise<Repository> {
  refuseOldGit(await git({ root: cwd }, ["version"]));
  const repository = await locateRepository(cwd).catch((error: unknown) => {
    throw error instanceof GitError ? explain(error, cwd) : error;
  });
  if (!(await git(repository, ["rev-parse", "--quiet", "--verify", "HEAD"], { allow: [1] }))) {
    throw new InputError(
      `The repository ${repository.root} has no commit yet. Make a first commit and try again.`,
    );
  }
  return repository;
}

export async function locateRepository(cwd: string): Promise<Repository> {
  const questions = ["--show-toplevel", "--git-common-dir", "--git-dir"];
  const answers = await git({ root: cwd }, ["rev-parse", "--path-format=absolute", ...questions]);
  const [root = "", commonDir = "", gitDir = ""] = await Promise.all(
    answers.split("\n").map((path) => realpath(path)),
  );
  return { root, commonDir, gitDir };
}

function refuseOldGit(version: string): void {
  const [major = 0, minor = 0] = version.match(/\d+/g)?.map(Number) ?? [];
  if (major > OLDEST_GIT.major || (major === OLDEST_GIT.major && minor >= OLDEST_GIT.minor)) return;
  throw new InputError(
    `Forkpoint needs git ${OLDEST_GIT.major}.${OLDEST_GIT.minor} or later, and found ${version}. Update git.`,
  );
}

function explain({ stderr }: GitError, cwd: string): InputError {
  if (stderr.includes("not a git repository")) {
    return new InputError(
      `${cwd} is not in a git repository. Go to your project's folder, or run "git init" and make a commit.`,
    );
  }
  if (stderr.includes("must be run in a work tree")) {
    return new InputError(
      `${cwd} is a bare repository or a git directory. Go to a folder with checked-out files.`,
    );
  }
  return new InputError(`Git cannot open ${cwd}: ${stderr.replace(/^fatal: /, "").trim()}`);
}

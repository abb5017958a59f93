import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

type Files = Record<string, string | Uint8Array | null>;

/** A temporary folder holding `files`. It goes away with the test file's scratch folder. */
export function folderWith(files: Files = {}) {
  const root = mkdtempSync(join(tmpdir(), "case-"));
  writeFiles(root, files);
  return root;
}

/** Writes each file below `root`, and removes those given as null. */
export function writeFiles(root: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    const target = join(root, path);
    mkdirSync(dirname(target), { recursive: true });
    if (content === null) rmSync(target, { recursive: true });
    else writeFileSync(target, content);
  }
}

export function gitIn(cwd: string, ...args: string[]) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
  const options = { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 28 } as const;
  return execFileSync("git", [...identity, ...args], options).trimEnd();
}

/** A real repository whose first commit holds `files`. */
export function repositoryWith(files: Files, ...initOptions: string[]) {
  const root = folderWith();
  const git = (...args: string[]) => gitIn(root, ...args);
  const write = (changes: Files) => writeFiles(root, changes);
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const commit = (changes: Files, message = "Change") => {
    write(changes);
    git("add", "--all");
    git("commit", "--quiet", "--allow-empty", "--message", message);
    return git("rev-parse", "HEAD");
  };
  git("init", "--quiet", "--initial-branch=main", ...initOptions);
  commit(files, "Start");
  return { root, git, write, read, commit };
}

// The environment of a trial's agent, setup and checks.
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { glob } from "tinyglobby";
import { redactorFor } from "../agent/redaction";
import type { Folders } from "../checkpoint/adapter";

/** A git hook or an npm script sets these, and they would lead a trial back to the user's repository. */
const POINTS_HOME =
  /^(GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES))|OLDPWD|INIT_CWD|npm_(package_.*|lifecycle_.*|config_local_prefix))$/;

/** Each trial gets a temporary folder and a free port of its own, so that parallel ones do not meet. */
export function trialEnvironment({ root, temp }: Folders, port: number): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !POINTS_HOME.test(name));
  return {
    ...Object.fromEntries(inherited),
    PWD: root,
    TMPDIR: temp,
    TMP: temp,
    TEMP: temp,
    PORT: String(port),
    // An agent that deletes its .git must not find another repository further up.
    GIT_CEILING_DIRECTORIES: dirname(root),
  };
}

const HOLDS_SECRETS =
  /(^|\/)[^/]*(\.env|env\.|secret|credential|token|\.npmrc|\.netrc|\.pypirc)[^/]*$/i;

/** Knows the secrets of the environment, and those of copied files such as .env. */
export async function redactorOf(root: string, copy: string[], env?: Record<string, string>) {
  const copied = await glob(copy, {
    cwd: root,
    dot: true,
    ignore: ["**/node_modules/**", "**/.git/**"],
  });
  const secretFiles = copied.filter((path) => HOLDS_SECRETS.test(path));
  const texts = await Promise.all(secretFiles.map((path) => readFile(join(root, path), "utf8")));
  return redactorFor({ ...process.env, ...env }, texts);
}

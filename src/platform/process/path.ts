// Finds programs, also where only the user's login shell puts them on the PATH: an editor that was
// started from the desktop has not run that shell's start-up files.
import { delimiter } from "node:path";
import { shellEnv } from "shell-env";
import which from "which";
import { InputError } from "../errors";
import { within } from "./within";

const LOGIN_SHELL_MS = 10_000;

let loginShellPath: Promise<string | undefined> | undefined;

/** The program's full path, a `.cmd` shim's included. The error says where it looked. */
export async function findCommand(name: string, env = process.env): Promise<string> {
  return (await locateCommand(name, env)).file;
}

/** Also gives the environment to start it in: a script finds its interpreter on the same PATH. */
export async function locateCommand(
  name: string,
  env: NodeJS.ProcessEnv,
): Promise<{ file: string; env: NodeJS.ProcessEnv }> {
  const nearby = await which(name, { path: env[pathVariable(env)], nothrow: true });
  if (nearby) return { file: nearby, env };
  if (/[\\/]/.test(name)) {
    throw new InputError(`${name} does not exist or is not executable. Check the path.`);
  }
  const path = await loginPath(env);
  const file = await which(name, { path, nothrow: true });
  if (file) return { file, env: { ...env, [pathVariable(env)]: path } };
  const folders = path.split(delimiter).join(", ");
  throw new InputError(`The command "${name}" was not found. Looked in: ${folders}.`);
}

/** The PATH of `env`, followed by what the login shell adds to it. */
async function loginPath(env: NodeJS.ProcessEnv): Promise<string> {
  loginShellPath ??= within(shellEnv(), LOGIN_SHELL_MS).then((login) => login?.PATH);
  const paths = [env[pathVariable(env)], await loginShellPath];
  const folders = paths.flatMap((path) => path?.split(delimiter) ?? []).filter(Boolean);
  return [...new Set(folders)].join(delimiter);
}

/** Windows spells it `Path`, and a copy of the environment no longer ignores case. */
function pathVariable(env: NodeJS.ProcessEnv): string {
  const names = process.platform === "win32" ? Object.keys(env) : [];
  return names.findLast((name) => name.toUpperCase() === "PATH") ?? "PATH";
}

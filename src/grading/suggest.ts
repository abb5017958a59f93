// Guesses a project's setup and check commands from its files, for a person to confirm.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../platform/documents";
import { ifPresent } from "../platform/errors";
import { scriptsOf } from "./package-scripts";

export interface Suggestion {
  setup?: string;
  checks: string[];
}

interface Folder {
  /** The first of these names that is in the folder. */
  find(...names: string[]): string | undefined;
  /** Empty for a missing file. */
  read(name: string): Promise<string>;
}

/** Commands run in the root, so those of a project in `subfolder` start by going there. */
export async function suggestCommands(root: string, subfolder?: string): Promise<Suggestion> {
  const top = await folderAt(root);
  if (subfolder && subfolder !== ".") {
    const folder = await folderAt(join(root, subfolder));
    const { setup, checks } = await suggestFor(folder, top);
    const place = /^[\w.][\w./-]*$/.test(subfolder) ? subfolder : `"./${subfolder}"`;
    const there = (command: string) => `cd ${place} && ${command}`;
    // No quoting of these characters works in both sh and cmd.
    if (checks.length > 0 && !/["$`%\\\n]/.test(subfolder)) {
      return { setup: setup && there(setup), checks: checks.map(there) };
    }
  }
  return suggestFor(top, top);
}

async function suggestFor(folder: Folder, root: Folder): Promise<Suggestion> {
  const found = [
    await forNode(folder, root),
    await forPython(folder),
    folder.find("Cargo.toml") ? { checks: ["cargo test"] } : undefined,
    folder.find("go.mod") ? { checks: ["go test ./..."] } : undefined,
  ].filter((suggestion) => suggestion !== undefined);
  const setup = found.flatMap((suggestion) => suggestion.setup ?? []).join(" && ");
  const checks = found.flatMap((suggestion) => suggestion.checks);
  return { setup: setup || undefined, checks: checks.length > 0 ? checks : await forMake(folder) };
}

const NODE_LOCKS = {
  "pnpm-lock.yaml": { setup: "pnpm install --frozen-lockfile", test: "pnpm test" },
  "yarn.lock": { setup: "yarn install --frozen-lockfile", test: "yarn test" },
  "package-lock.json": { setup: "npm ci", test: "npm test" },
};

async function forNode(folder: Folder, root: Folder): Promise<Suggestion | undefined> {
  if (!folder.find("package.json")) return undefined;
  const text = await folder.read("package.json");
  const lockIn = (place: Folder) => Object.entries(NODE_LOCKS).find(([name]) => place.find(name));
  const unlocked = {
    setup: /"(d|devD)ependencies"|"workspaces"/.test(text) ? "npm install" : undefined,
    test: "npm test",
  };
  const { setup, test } = (lockIn(folder) ?? lockIn(root))?.[1] ?? unlocked;
  const script = scriptsOf(text).test;
  const hasTests = typeof script === "string" && !script.includes("no test specified");
  return { setup, checks: hasTests ? [test] : [] };
}

async function forPython(folder: Folder): Promise<Suggestion | undefined> {
  const markers = ["pyproject.toml", "setup.py", "requirements.txt", "pytest.ini", "conftest.py"];
  if (!folder.find(...markers, "tox.ini")) return undefined;
  if (folder.find("uv.lock")) return { setup: "uv sync", checks: ["uv run pytest"] };
  if (folder.find("poetry.lock")) return { setup: "poetry install", checks: ["poetry run pytest"] };
  // As a module, pytest imports the trial's code before any copy that is installed. A src layout
  // has to be named for that.
  const python = process.platform === "win32" ? "python" : "python3";
  const configured = /^pythonpath\b/m.test(await folder.read("pyproject.toml"));
  const source = folder.find("src") && !configured ? " -o pythonpath=src" : "";
  return { checks: [`${python} -m pytest${source}`] };
}

async function forMake(folder: Folder): Promise<string[]> {
  const name = folder.find("GNUmakefile", "makefile", "Makefile");
  const text = name ? await folder.read(name) : "";
  const target = ["test", "check"].find((word) => new RegExp(`^${word}\\s*:(?!=)`, "m").test(text));
  return target ? [`make ${target}`] : [];
}

async function folderAt(path: string): Promise<Folder> {
  const present = (await ifPresent(readdir(path))) ?? [];
  return {
    find: (...names) => names.find((name) => present.includes(name)),
    read: async (name) => decodeText((await ifPresent(readFile(join(path, name)))) ?? Buffer.of()),
  };
}

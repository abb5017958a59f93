// Finds the agent's edits to the tests that judge it, and what to grade in their place.
import { posix } from "node:path";
import picomatch from "picomatch";
import { textFile, type BundledFile } from "../platform/bundle";
import { decodeText } from "../platform/documents";
import { readWithin } from "./files";
import type { Subject } from "./grader";
import { withRulesOf } from "./make-rules";
import { calledScripts, withScriptsOf } from "./package-scripts";
import { changedPaths } from "./scope";

const CODE = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}";

const TEST_FILES = [
  "**/{test,tests,__tests__,spec,testdata,__snapshots__,__mocks__}/**",
  `**/*.{test,spec}.${CODE}`,
  "./{test,tests}.{js,cjs,mjs,ts,py,sh}",
  "**/{test_*,tests}.py",
  "**/*_{test,spec}.{py,go,rb,exs}",
];

/** One of these can switch tests off, so a new one does not stay as a new test does. */
const RUNNER_CONFIGURATION = [
  "**/{jest,vitest,playwright,cypress,ava}.{config,setup,workspace}.*",
  "**/{.mocharc*,karma.conf.*,.rspec,phpunit.xml*}",
  "**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,noxfile.py}",
  "**/{.npmrc,.cargo/config.toml}",
];

export const DEFAULT_PROTECTED = [...TEST_FILES, ...RUNNER_CONFIGURATION];

export interface Protection {
  /** The shell commands that grading runs. */
  commands: string[];
  protect?: string[];
  unprotect?: string[];
}

/** An absent version is no file at all. */
export interface ProtectedEdit {
  path: string;
  /** What is graded. */
  ours?: BundledFile;
  /** What the agent left. */
  theirs?: BundledFile;
}

export async function protectedEditsOf(
  protection: Protection,
  subject: Subject,
): Promise<ProtectedEdit[]> {
  const { commands, unprotect = [] } = protection;
  const isUnprotected = matcherOf(unprotect);
  const isProtected = matcherOf(protectedGlobsOf(protection));
  const isConfiguration = matcherOf(RUNNER_CONFIGURATION);
  const edits: ProtectedEdit[] = [];
  for (const path of changedPaths(subject.changes ?? []).sort()) {
    const restorePart = PARTLY_PROTECTED.get(posix.basename(path));
    if (isUnprotected(path) || !(isProtected(path) || restorePart)) continue;
    const [start, theirs] = await Promise.all([
      subject.readStart(path),
      readWithin(subject.root, path),
    ]);
    if (isProtected(path)) {
      if (start ?? isConfiguration(path)) edits.push({ path, ours: start, theirs });
      continue;
    }
    const text = await restorePart?.(textOf(start), textOf(theirs), commands, subject);
    if (text !== undefined) edits.push({ path, ours: textFile(text), theirs });
  }
  return edits;
}

/** Only one that is named like a check: a command may as well run the program under test. */
const CHECK_SCRIPT =
  /^([\w.-]+\/)*([\w.-]+[._-])?(run)?(check|test|verify|grade)s?([._-][\w.-]+)?\.(sh|bash|[cm]?js|ts|py|rb|ps1)$/i;

/** The defaults, the scripts that the checks themselves are, and what the user adds. */
export function protectedGlobsOf({ commands, protect = [] }: Protection): string[] {
  const words = commands.flatMap((command) => command.split(/[\s"';&|()]+/));
  const scripts = words
    .filter((word) => CHECK_SCRIPT.test(word))
    .map((word) => `./${posix.normalize(word)}`);
  return [...DEFAULT_PROTECTED, ...new Set(scripts), ...protect];
}

/** As in .gitignore, a folder stands for all below it, and a bare name counts at any depth. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const expanded = globs.flatMap((glob) => {
    const bare = glob.replace(/\/$/, "");
    const placed = bare.includes("/") ? bare.replace(/^\.?\//, "") : `**/${bare}`;
    return [placed, `${placed}/**`];
  });
  return picomatch(expanded, { dot: true });
}

/** Gives the agent's text with the protected part put back, or undefined if that is unchanged. */
type RestorePart = (
  start: string,
  theirs: string,
  commands: string[],
  subject: Subject,
) => Promise<string | undefined> | string | undefined;

/** These also hold dependencies and other settings that a request may rightly change. */
const PARTLY_PROTECTED = new Map<string, RestorePart>([
  ["package.json", restoreScripts],
  ["Makefile", withRulesOf],
  ["makefile", withRulesOf],
  ["GNUmakefile", withRulesOf],
  ["pyproject.toml", restorePytestSections],
  ["setup.cfg", restorePytestSections],
]);

/** The root's scripts can call a workspace's under another name, so they are followed as well. */
async function restoreScripts(start: string, theirs: string, commands: string[], subject: Subject) {
  const root = textOf(await subject.readStart("package.json"));
  return withScriptsOf(start, theirs, calledScripts(commands, [root, start]));
}

const PYTEST_SECTION = /^[ \t]*\[tool[.:]pytest\b.*(\n(?![ \t]*\[[\w.:"-]+\]).*)*\n?/gm;

function restorePytestSections(start: string, theirs: string): string | undefined {
  const sections = (text: string) =>
    (text.match(PYTEST_SECTION) ?? []).map((section) => section.trim()).join("\n");
  if (sections(start) === sections(theirs)) return undefined;
  return `${theirs.replace(PYTEST_SECTION, "")}\n${sections(start)}\n`;
}

function textOf(file: BundledFile | undefined): string {
  return file && !file.link ? decodeText(file.content) : "";
}

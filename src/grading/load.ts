// Makes a grader from a manifest's contract, or from what a person chose.
import { realpath } from "node:fs/promises";
import { dirname, posix, resolve } from "node:path";
import type { GraderKind, Grading } from "../evidence/grade";
import { digestOfBundle, jsonFile, readBundle, under, type Bundle } from "../platform/bundle";
import { digest } from "../platform/digest";
import { parseDocument, readBytes, readDocument } from "../platform/documents";
import { InputError } from "../platform/errors";
import { isInside, resolvePortable } from "../platform/paths";
import { planChecks, SHELL_CHECKS_VERSION, ShellChecksContract } from "./contract";
import { gradeSubject, type Rubric } from "./grade";
import type { Grader } from "./grader";
import { protectedGlobsOf } from "./protect";
import { runCheck } from "./run-check";

const CONTRACT_FILE = "contract.json";
const HIDDEN_FOLDER = "hidden";

export async function loadGrader(
  kind: GraderKind,
  contractPath: string,
  expectedFiles: string[] = [],
): Promise<Grader> {
  const content = await readBytes(contractPath, "grader contract");
  const name = `The grader contract ${contractPath}`;
  if (kind === "readme-package-v1") {
    const { ReadmeContract, readmeRubric } = await import("./readme");
    const rubric = readmeRubric(parseDocument(content, ReadmeContract, name), expectedFiles);
    return graderOf(kind, rubric, { content, sources: [contractPath] });
  }
  const contract = parseDocument(content, ShellChecksContract, name);
  if (contract.checks.length + expectedFiles.length === 0) {
    throw new InputError(`${name} has no check. Add one, or take the grader out of the manifest.`);
  }
  const folder =
    contract.hidden && (await resolvePortable(dirname(contractPath), contract.hidden, "hidden"));
  const hidden = new Map(folder ? await readHidden(folder) : []);
  const sources = folder ? [contractPath, folder] : [contractPath];
  return shellGrader(contract, content, hidden, expectedFiles, sources);
}

export interface GraderOptions {
  /** What `grading.hidden` is relative to. */
  root: string;
  expectedFiles?: string[];
  /** Hidden tests besides those in the folder `grading.hidden`. */
  hidden?: Bundle;
}

/** Undefined where there is nothing to check. */
export async function graderFor(
  grading: Grading,
  { root, expectedFiles = [], hidden: given }: GraderOptions,
): Promise<Grader | undefined> {
  const folder = grading.hidden && resolve(root, grading.hidden);
  if (folder && isInside(folder, root)) {
    throw new InputError(`${folder} holds the whole repository. Name a folder of hidden tests.`);
  }
  const hidden = new Map([...(folder ? await readHidden(folder) : []), ...(given ?? [])]);
  if (grading.checks.length === 0 && hidden.size > 0) {
    throw new InputError("Hidden tests need a check that runs them. Add one, such as npm test.");
  }
  if (grading.checks.length + expectedFiles.length === 0) return undefined;
  const contract: ShellChecksContract = {
    schemaVersion: SHELL_CHECKS_VERSION,
    ...grading,
    hidden: hidden.size > 0 ? HIDDEN_FOLDER : undefined,
  };
  const sources = folder ? [await realpath(folder)] : [];
  return shellGrader(contract, jsonFile(contract).content, hidden, expectedFiles, sources);
}

/** The choices that a shell-checks-v1 contract records, with `hidden` as an absolute path. */
export async function gradingOf(contractPath: string): Promise<Grading> {
  const contract = await readDocument(contractPath, ShellChecksContract, "grader contract");
  const { checks, protect, unprotect, parallel } = contract;
  const hidden = contract.hidden && resolve(dirname(contractPath), contract.hidden);
  return { checks, protect, unprotect, hidden, parallel };
}

function shellGrader(
  contract: ShellChecksContract,
  content: Uint8Array,
  hidden: Bundle,
  expectedFiles: string[],
  sources: string[],
): Grader {
  const checks = planChecks(contract.checks);
  const rubric: Rubric = {
    commands: checks.map(({ command }) => command),
    protect: contract.protect,
    unprotect: contract.unprotect,
    hidden,
    scope: expectedFiles.length > 0 ? { expectedFiles, weight: 1 } : undefined,
    async *check(subject) {
      for (const check of checks) yield runCheck(check, subject);
    },
  };
  const named = under(posix.join(contract.hidden ?? HIDDEN_FOLDER, "."), hidden);
  const grader = graderOf(SHELL_CHECKS_VERSION, rubric, { content, named, sources });
  return { ...grader, parallel: contract.parallel ?? false };
}

function graderOf(
  kind: GraderKind,
  rubric: Rubric,
  { content, named, sources }: { content: Uint8Array; named?: Bundle; sources: string[] },
): Grader {
  const files: Bundle = new Map(named).set(CONTRACT_FILE, { content });
  const summary = {
    kind,
    // Grades are stored by this hash, so other hidden tests must give another.
    contractHash: files.size > 1 ? digestOfBundle(files) : digest(content),
    commands: rubric.commands,
    protectedGlobs: [
      ...protectedGlobsOf(rubric),
      ...(rubric.unprotect ?? []).map((glob) => `!${glob}`),
    ],
    hiddenFiles: [...(rubric.hidden?.keys() ?? [])].sort(),
  };
  const grade: Grader["grade"] = (subject) => gradeSubject(rubric, subject);
  return { summary, files, sources, parallel: false, grade };
}

async function readHidden(folder: string): Promise<Bundle> {
  const hidden = await readBundle(folder, "folder of hidden tests");
  if (hidden.size > 0) return hidden;
  throw new InputError(`The folder of hidden tests ${folder} is empty. Check the path.`);
}

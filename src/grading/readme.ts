// readme-package-v1: grades the README.md of a small npm package against what the package does.
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { unescape } from "node:querystring";
import { Type, type Static } from "@sinclair/typebox";
import { parse } from "jsonc-parser";
import { Check } from "@sinclair/typebox/value";
import type { CheckResult } from "../evidence/grade";
import { DEFAULTS } from "../evidence/limits";
import { Text, Texts } from "../evidence/shapes";
import { textFile } from "../platform/bundle";
import { decodeText } from "../platform/documents";
import { ifPresent } from "../platform/errors";
import { isInside } from "../platform/paths";
import { layFiles, readWithin } from "./files";
import { listing, resultOf } from "./findings";
import type { Rubric } from "./grade";
import type { Subject } from "./grader";
import { anchorOf, outlineOf, type Outline } from "./markdown";
import { runCheck } from "./run-check";

export const ReadmeContract = Type.Object({
  requiredHeadings: Texts,
  publicApi: Texts,
  requiredCodeTokens: Type.Optional(Texts),
  /** One of each list must appear. */
  requiredAnyCodeTokens: Type.Optional(Type.Array(Texts)),
  forbiddenClaims: Type.Optional(Texts),
  exampleLanguages: Type.Optional(Texts),
  forbidRemoteLinks: Type.Optional(Type.Boolean()),
});
type ReadmeContract = Static<typeof ReadmeContract>;

const ENTRY = "./src/index.mjs";
/** In the package's root, where an example's own imports resolve as they would for a reader. */
const SCRIPT = ".forkpoint-example.mjs";
const RUN_SCRIPT = `node ${SCRIPT}`;
const RUN_TESTS = "npm test";

export function readmeRubric(contract: ReadmeContract, expectedFiles: string[]): Rubric {
  return {
    commands: [RUN_SCRIPT, RUN_TESTS],
    scope: { expectedFiles: expectedFiles.length > 0 ? expectedFiles : ["README.md"], weight: 15 },
    async *check(subject) {
      const file = await readWithin(subject.root, "README.md");
      if (!file) {
        yield resultOf("readme-exists", 85, ["README.md was not created."], "");
        return;
      }
      const readme = outlineOf(decodeText(file.content));
      const name = await packageNameIn(subject.root);
      const redacted = (result: CheckResult) => ({
        ...result,
        detail: subject.redact(result.detail),
      });
      yield checkHeadings(contract, readme);
      yield redacted(await checkLinks(contract, readme, subject.root));
      yield checkInstall(readme, name);
      yield checkApi(contract, readme, subject);
      yield checkTokens(contract, readme);
      yield checkExamples(contract, readme, name, subject);
      yield run("package-tests", 10, RUN_TESTS, subject);
      yield checkClaims(contract, readme);
    },
  };
}

function checkHeadings({ requiredHeadings }: ReadmeContract, { headings }: Outline) {
  const present = headings.map(anchorOf);
  const missing = requiredHeadings.filter((heading) => !present.includes(anchorOf(heading)));
  return resultOf("headings", 10, [listing("Missing headings", missing)], "All are there.");
}

async function checkLinks(contract: ReadmeContract, { links, headings }: Outline, root: string) {
  const remote = links.filter((link) => URL.canParse(link) || link.startsWith("//"));
  const broken: string[] = [];
  for (const link of links.filter((other) => !remote.includes(other))) {
    const target = join(root, unescape(link.replace(/[?#].*/s, "")));
    const resolves = link.startsWith("#")
      ? headings.map(anchorOf).includes(unescape(link.slice(1)).toLowerCase())
      : isInside(root, target) && (await ifPresent(stat(target)));
    if (!resolves) broken.push(link);
  }
  const forbidden = contract.forbidRemoteLinks ? remote : [];
  const problems = [listing("Broken links", broken), listing("Remote links", forbidden)];
  return resultOf("links", 5, problems, "Every local link resolves.");
}

function checkInstall({ text }: Outline, name: string | undefined) {
  if (!name) return resultOf("install", 10, ["package.json gives no name."], "");
  const command = `npm install ${name}`;
  const shown = mentions(text, command);
  return resultOf("install", 10, [shown ? undefined : `${command} is not shown.`], "It is shown.");
}

/** Importing a name that a module does not export fails before any of its code runs. */
async function checkApi({ publicApi }: ReadmeContract, { text }: Outline, subject: Subject) {
  const names = publicApi.map((name, index) => `${JSON.stringify(name)} as _${index}`);
  const script = `import { ${names.join(", ")} } from "${ENTRY}";`;
  const { passed, log } = await runScript("public-api", script, subject);
  const problems = [
    passed ? undefined : `${ENTRY} does not load, or does not export the whole API.`,
    listing(
      "Not documented",
      publicApi.filter((name) => !mentions(text, name)),
    ),
  ];
  return { ...resultOf("public-api", 15, problems, "It is exported and documented."), log };
}

function checkTokens(contract: ReadmeContract, { code }: Outline) {
  const { requiredCodeTokens = [], requiredAnyCodeTokens = [] } = contract;
  const missing = [...requiredCodeTokens.map((token) => [token]), ...requiredAnyCodeTokens]
    .filter((choices) => !choices.some((token) => code.some((span) => span.includes(token))))
    .map((choices) => choices.join(" or "));
  return resultOf("code-tokens", 15, [listing("Not shown in code", missing)], "All are shown.");
}

async function checkExamples(
  { exampleLanguages = ["js", "javascript", "mjs"] }: ReadmeContract,
  { blocks }: Outline,
  name: string | undefined,
  subject: Subject,
): Promise<CheckResult> {
  const examples = blocks.filter(
    ({ language, sections }) =>
      exampleLanguages.some((allowed) => allowed.toLowerCase() === language) &&
      sections.some((heading) => /^quick-?start$/.test(anchorOf(heading))),
  );
  for (const [index, { text }] of examples.entries()) {
    // A package without an `exports` field cannot import itself by name.
    const script = text.replace(/(?<=\b(?:from|import)\s*\(?\s*["'])[^"']+/g, (specifier) =>
      specifier === name ? ENTRY : specifier,
    );
    const { passed, detail, log } = await runScript("examples", script, subject);
    if (!passed) return { ...resultOf("examples", 15, [`Example ${index + 1}:`, detail], ""), log };
  }
  const problem = examples.length > 0 ? undefined : "Quick Start has no example to run.";
  return resultOf("examples", 15, [problem], "Every Quick Start example runs.");
}

function checkClaims({ forbiddenClaims = [] }: ReadmeContract, { text }: Outline) {
  const plain = (words: string) => words.toLowerCase().replace(/\s+/g, " ");
  const made = forbiddenClaims.filter((claim) => plain(text).includes(plain(claim)));
  return resultOf("claims", 5, [listing("Forbidden claims", made)], "None is forbidden.");
}

async function runScript(id: string, script: string, subject: Subject): Promise<CheckResult> {
  await layFiles(subject.root, [[SCRIPT, textFile(script)]]);
  const result = await run(id, 1, RUN_SCRIPT, subject, 60);
  await layFiles(subject.root, [[SCRIPT, undefined]]);
  return result;
}

function run(
  id: string,
  weight: number,
  command: string,
  subject: Subject,
  timeoutSeconds: number = DEFAULTS.checkTimeoutSeconds,
) {
  return runCheck({ id, weight, command, required: true, timeoutSeconds }, subject);
}

async function packageNameIn(root: string): Promise<string | undefined> {
  const file = await readWithin(root, "package.json");
  const value: unknown = file && parse(decodeText(file.content));
  return Check(Type.Object({ name: Text }), value) ? value.name : undefined;
}

/** Whether `text` holds `words`, and not only as a part of a longer name. */
function mentions(text: string, words: string): boolean {
  const parts = text.split(words);
  return parts.some(
    (after, index) =>
      index > 0 && !/^[\w-]/.test(after) && !/\w/.test(parts[index - 1]?.at(-1) ?? ""),
  );
}

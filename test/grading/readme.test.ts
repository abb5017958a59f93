import { join } from "node:path";
import { expect, test } from "vitest";
import { loadGrader } from "../../src/grading/load";
import { folderWith } from "../support/repository";
import { subjectOf } from "./subject";

const PACKAGE = {
  "package.json": '{"name": "@demo/retry", "scripts": {"test": "exit 0"}}',
  "src/index.mjs": "export const retry = (work) => work();",
  LICENSE: "MIT",
};
const CONTRACT = {
  requiredHeadings: ["Install", "Quick Start"],
  publicApi: ["retry"],
  requiredCodeTokens: ["maxAttempts"],
  requiredAnyCodeTokens: [["signal", "AbortSignal"]],
  forbiddenClaims: ["zero overhead"],
  exampleLanguages: ["js"],
  forbidRemoteLinks: true,
};
const README = `# Retry
## Install
\`npm install @demo/retry\`, then see [below](#quick-start) and the [licence](LICENSE).
## Quick start
### First steps
\`\`\`js
import { retry } from "@demo/retry";
await retry(() => 1, { maxAttempts: 2, signal: undefined });
\`\`\`
## More
\`\`\`js
not.run();
\`\`\`
`;

async function gradeOf(work, contract = CONTRACT) {
  const path = join(folderWith({ "c.json": JSON.stringify(contract) }), "c.json");
  const grader = await loadGrader("readme-package-v1", path, ["README.md"]);
  const { passed, score, checks } = await grader.grade((await subjectOf(PACKAGE, work)).subject);
  return { passed, score, failed: checks.filter(({ passed }) => !passed).map(({ id }) => id) };
}

test("a grounded README passes", async () => {
  expect(await gradeOf({ "README.md": README })).toEqual({ passed: true, score: 100, failed: [] });
});

test("without a README, one check of weight 85 follows the scope", async () => {
  expect(await gradeOf({})).toEqual({
    passed: false,
    score: 0,
    failed: ["scope", "readme-exists"],
  });
});

test("each fault costs its own check's weight", async () => {
  const readme = README.replace("## Install", "## Setup")
    .replace("(LICENSE)", "(COPYING)")
    .replace("install @demo/retry", "install @demo/retry-js")
    .replace("signal: undefined", "delay: missing")
    .concat("It has Zero\n*overhead*.");
  expect(await gradeOf({ "README.md": readme })).toEqual({
    passed: false,
    score: 40,
    failed: ["headings", "links", "install", "code-tokens", "examples", "claims"],
  });
});

test("an API that is documented but not exported fails, as do a remote link and a stray file", async () => {
  const work = { "README.md": `${README}[backoff](https://example.invalid)`, "notes.txt": "" };
  expect(await gradeOf(work, { ...CONTRACT, publicApi: ["retry", "backoff"] })).toMatchObject({
    score: 65,
    failed: ["scope", "links", "public-api"],
  });
});

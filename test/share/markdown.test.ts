import { homedir } from "node:os";
import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { expect, test, vi } from "vitest";
import { markdownOf, suiteMarkdownOf } from "../../src/share/markdown";
import { scrubber } from "../../src/share/scrub";
import { comparisonOf, lane, using } from "../evidence/comparisons";

const clear = {
  baseline: using("FFFFF", { costUsd: 0.5 }),
  candidate: using("PPPPP", { costUsd: 0.4 }),
};

test("a comparison leads with its verdict, and shows only the figures that were recorded", () => {
  const markdown = markdownOf(comparisonOf(clear));
  expect(markdown).toMatch(
    /^## .+\n\n### Accept: `Model · baseline vs candidate`\n\nThe Candidate passes/,
  );
  expect(markdown.replace(/ +/g, " ")).toContain(
    "| Candidate | `candidate` | 5/5 passed | 48% to 100% | 100 | 3s | $0.40 | $0.40 |",
  );
  expect(markdown).not.toContain("Tokens");
});

test.each([
  "@octocat fixes #1",
  "[click](https://example.invalid) <img src=x onerror=alert(1)>",
  "a | b \\| @octocat",
  "`` @octocat ` \n```\n# @octocat </details>",
])("%j stays text", (text) => {
  const changes = [{ path: text, status: "added" }];
  const lanes = [lane("baseline"), lane("candidate", { model: text })];
  const trials = { baseline: "F", candidate: [{ outcome: "P", changes }] };
  const comparison = { ...comparisonOf(trials, { lanes, request: text }), warnings: [text] };

  for (const markdown of [
    markdownOf(comparison),
    suiteMarkdownOf(text, [{ taskId: text, comparison }]),
  ]) {
    visit(fromMarkdown(markdown), ({ type, value = "" }) => {
      expect(type).not.toMatch(/link|image/);
      if (!/code/i.test(type)) expect(value).not.toMatch(/octocat|example|img/);
    });
    for (const [table] of markdown.matchAll(/(^\|.*\n)+/gm)) {
      const rows = table.trim().split("\n");
      expect(new Set(rows.map((row) => row.replace(/\\./g, "").split("|").length)).size).toBe(1);
    }
  }
});

test("it holds no secret and no home path", () => {
  vi.stubEnv("DEPLOY_TOKEN", "hunter2-hunter2");
  const request = `Use hunter2-hunter2 to deploy ${homedir()}/app.`;
  expect(markdownOf(comparisonOf(clear, { request }))).toContain("Use [redacted] to deploy ~/app.");
  vi.unstubAllEnvs();
});

test.each([
  ["cd /home/dev/app && ls /Users/dev/app", "cd ~/app && ls ~/app"],
  ["file:///home/dev/a.ts", "file://~/a.ts"],
  [String.raw`C:\Users\dev\app and C:\\Users\\dev\\app`, String.raw`~\app and ~\\app`],
  [`${homedir()} and projects/${homedir().replace(/[\\/]/g, "-")}-app`, "~ and projects/~-app"],
  ["src/home/page/index.ts links to /home/about", "src/home/page/index.ts links to /home/about"],
])("%s is shared as %s", (text, shared) => {
  expect(scrubber()(text)).toBe(shared);
});

// The demo's repository: a small library with a bug, and tests that show it.

export const DEMO_REQUEST =
  "slugify() mangles accents and punctuation. Fix it so that the tests in test/ pass.";

export const SLUGIFY = "src/slugify.js";

/** The line that the bug is in, and that the demo agent rewrites. */
export const BROKEN_LINE = '  return title.toLowerCase().replace(" ", "-");';

export const SAMPLE_FILES = {
  "README.md": `# slugs

The sample repository of Forkpoint's demo. \`slugify(title)\` turns a title into the last part of a URL.
`,
  "package.json": `{
  "name": "slugs",
  "private": true,
  "type": "module",
  "scripts": { "test": "node --test" }
}
`,
  [SLUGIFY]: `export function slugify(title) {
${BROKEN_LINE}
}
`,
  "src/permalink.js": `import { slugify } from "./slugify.js";

export function permalink({ year, title }) {
  return \`/\${year}/\${slugify(title)}\`;
}
`,
  "test/words.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "../src/slugify.js";

test("joins every word with one dash", () => {
  assert.equal(slugify("One  small step"), "one-small-step");
});

test("drops punctuation", () => {
  assert.equal(slugify("Hello, world!"), "hello-world");
});
`,
  "test/accents.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { slugify } from "../src/slugify.js";

test("keeps the letter under an accent", () => {
  assert.equal(slugify("Crème brûlée"), "creme-brulee");
});
`,
};

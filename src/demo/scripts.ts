// What each of the demo's two "models" does. No model is involved: the steps are written here, and
// only the choice between a few of them is left to chance.
import { BROKEN_LINE, SLUGIFY } from "./sample";

export interface Tools {
  say(text: string): Promise<void>;
  read(path: string): Promise<void>;
  search(pattern: string): Promise<void>;
  edit(path: string, oldText: string, newText: string): Promise<void>;
  /** Whether the tests passed. */
  test(): Promise<boolean>;
}

const chain = (...calls: string[]) =>
  `  return title${calls.map((call) => `\n    .${call}`).join("")};`;

const LOWER = "toLowerCase()";
const UNACCENT = ['normalize("NFD")', 'replace(/\\p{Mark}/gu, "")'];
const DASHES = ['replace(/[^a-z0-9]+/g, "-")', 'replace(/^-|-$/g, "")'];

const FIXES = {
  spaces: chain(LOWER, 'replace(/\\s+/g, "-")'),
  punctuation: chain(LOWER, ...DASHES),
  stripped: chain(LOWER, 'replace(/[^a-z0-9 ]/g, "")', 'replace(/ +/g, "-")'),
  whole: chain(...UNACCENT, LOWER, ...DASHES),
};

const sometimes = () => Math.random() < 0.5;

export const SCRIPTS = {
  /** Edits without reading the tests, and gives up on the accents. */
  async hasty(tools: Tools) {
    await tools.read(SLUGIFY);
    await tools.say("Only the first space is replaced. That should be all.");
    await tools.edit(SLUGIFY, BROKEN_LINE, FIXES.spaces);
    await tools.test();
    await tools.say("Punctuation gets through as well.");
    await tools.edit(SLUGIFY, FIXES.spaces, FIXES.punctuation);
    await tools.test();
    if (sometimes()) {
      await tools.read(SLUGIFY);
      await tools.edit(SLUGIFY, FIXES.punctuation, FIXES.stripped);
    }
    await tools.test();
    await tools.say(
      "Spaces and punctuation are handled. The remaining failure looks like an edge case.",
    );
  },

  /** Reads the tests first, and goes on until they pass. */
  async careful(tools: Tools) {
    await tools.read(SLUGIFY);
    if (sometimes()) await tools.search("slugify");
    await tools.say("I will see what the tests expect before I change anything.");
    await tools.read("test/words.test.js");
    await tools.read("test/accents.test.js");
    await tools.test();
    await tools.say("Accents need to be split from their letters before the rest is dropped.");
    await tools.edit(SLUGIFY, BROKEN_LINE, FIXES.whole);
    await tools.say((await tools.test()) ? "All tests pass." : "The tests still fail.");
  },
};

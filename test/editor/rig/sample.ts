// A small project with one bug, and a scripted agent with a model that fixes it and one that does not.
import { scriptedAgent, type Step } from "../../support/agent";
import { forkpoint } from "../../support/cli";
import { repositoryWith } from "../../support/repository";

export const REQUEST = "Make sum() add its arguments";
export const CHECK = "node check.js";

/** The operator sits far enough from the first line for edits to both to merge. */
export const sumWith = (operator: string, comment = "Adds.") =>
  `// ${comment}\n\n\n\n\nexports.sum = (a, b) => a ${operator} b;\n`;

export function sampleRepository(files = {}) {
  return repositoryWith({
    "package.json": JSON.stringify({ name: "sums", scripts: { test: CHECK } }),
    "sum.js": sumWith("-"),
    "check.js": 'process.exit(require("./sum.js").sum(2, 3) === 5 ? 0 : 1);\n',
    "AGENTS.md": "Keep changes small.\n",
    ...files,
  });
}

/** Both models take the steps of `pause` between reading and editing. */
export function sampleAgent(pause: Step[] = []) {
  const story = (...edits: Step[]) => [{ read: "sum.js" }, ...pause, ...edits, { cost: 0.01 }];
  return scriptedAgent({
    models: {
      small: story({ write: "sum.js", text: sumWith("*") }),
      large: story(
        { write: "sum.js", text: sumWith("+") },
        { write: "docs/sum.md", text: "It adds.\n" },
      ),
    },
    options: { effort: ["low", "high"] },
  });
}

/** Runs small against large from the command line, and returns the comparison's id. */
export async function compareFromCli(root: string, argv: string[], ...flags: string[]) {
  const variants = ["--variant", "model=small", "--variant", "model=large"];
  const fixed = ["--prompt", REQUEST, ...variants, "--check", CHECK, "--permissions", "all"];
  const run = await forkpoint(root, "compare", ...fixed, "--json", ...flags, "--", ...argv);
  if (run.code !== 0) throw new Error(run.stderr);
  return run.json.experimentId;
}

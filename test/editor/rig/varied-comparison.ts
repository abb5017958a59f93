// A comparison with a little of everything: three fresh runs and a Reference, markup in names, a
// skill, a protected edit, and files that are added, deleted, renamed and binary.
import { join } from "node:path";
import { expect } from "vitest";
import { scriptedAgent, type Step } from "../../support/agent";
import { forkpoint } from "../../support/cli";
import { folderWith } from "../../support/repository";
import { CHECK, REQUEST, sampleRepository, sumWith } from "./sample";

export const MARKUP = "<img src=x onerror=alert(1)>";
/** Windows allows no angle brackets in a name. */
export const MARKUP_FILE = process.platform === "win32" ? "&lt;b&gt;.md" : "<b>bold.md";
export const SKILL = ".claude/skills/sums/SKILL.md";

export const repository = sampleRepository({
  [`skilled/${SKILL}`]: "Add with +.\n",
  "report.js": `fs = require("fs"); fs.writeFileSync("report.xml", '<testsuite><testcase name="adds"/></testsuite>');`,
  "old.txt": "Nobody needs this.\n",
  "notes.txt": "One\nTwo\nThree\n",
  "test/sum.test.js": "// Nothing yet.\n",
  "long.txt": Array.from({ length: 200 }, (_, line) => `line ${line + 1}`).join("\n"),
});
const elsewhere = folderWith({
  "outside.txt": "Outside.\n",
  "reference.jsonl": [
    {
      type: "tool-call-started",
      toolCallId: "a",
      toolName: "Read",
      input: { file_path: "AGENTS.md" },
    },
    { type: "tool-call-result", toolCallId: "a", content: "Keep changes small.", isError: false },
    {
      type: "tool-call-started",
      toolCallId: "b",
      toolName: "Read",
      input: { file_path: "sum.js" },
    },
    { type: "tool-call-result", toolCallId: "b", content: "as it was then", isError: false },
  ]
    .map((event) => JSON.stringify(event))
    .join("\n"),
});

const reading: Step[] = [{ read: "AGENTS.md" }, { read: "sum.js" }, { read: "long.txt" }];
const tidy = [
  "fs.rmSync('old.txt')",
  "fs.renameSync('notes.txt','kept.txt')",
  "fs.writeFileSync('logo.bin',Buffer.from([0,1,2,0,255]))",
];
export const agent = scriptedAgent({
  models: {
    small: [
      { if: SKILL, then: [{ read: SKILL }] },
      ...reading,
      { say: `Multiplying should do. ${MARKUP}` },
      { write: "sum.js", text: sumWith("*"), title: MARKUP },
      { run: CHECK },
      { write: "test/sum.test.js", text: "// Skipped.\n" },
      { read: join(elsewhere, "outside.txt") },
      { cost: 0.02, tokens: 2000 },
    ],
    large: [
      ...reading,
      { read: "check.js" },
      { say: "The operator is wrong." },
      { write: "sum.js", text: sumWith("+") },
      { run: CHECK },
      { write: MARKUP_FILE, text: "It adds.\n" },
      { run: `node -e "${tidy.join(";")}"` },
      { cost: 0.022, tokens: 3000 },
    ],
  },
});

/** Runs it from the command line, and returns its id. */
export async function runVaried() {
  const variants = ["model=small", "model=large", "model=small,harness=skilled"];
  const { json, stderr } = await forkpoint(
    repository.root,
    ...["compare", "--prompt", REQUEST, "--check", CHECK, "--permissions", "all", "--json"],
    ...["--setup", "node --version"],
    ...variants.flatMap((variant) => ["--variant", variant]),
    ...["--reference", join(elsewhere, "reference.jsonl"), "--", ...agent.argv],
  );
  expect(json, stderr).toBeDefined();
  return json.experimentId;
}

import { join } from "node:path";
import { scriptedAgent, type Script } from "./agent";
import { forkpoint } from "./cli";
import { repositoryWith } from "./repository";

/** Passes once answer.txt says 42. */
export const CHECK = "node check.js";
export const SOLVES = [{ read: "answer.txt" }, { write: "answer.txt", text: "42\n" }];
export const MISSES = [{ read: "answer.txt" }, { write: "answer.txt", text: "41\n" }];

export function taskRepository(more = {}) {
  const repository = repositoryWith({
    "answer.txt": "0\n",
    "check.js": `process.exit(require("fs").readFileSync("answer.txt", "utf8") === "42\\n" ? 0 : 1);\n`,
    ...more,
  });
  const run = (...args: string[]) => forkpoint(repository.root, ...args);
  return { ...repository, run, store: join(repository.root, ".git/forkpoint") };
}

/** The arguments of a comparison with one variant for each of the script's models. */
export function comparing(script: Script, ...flags: string[]) {
  const agent = scriptedAgent(script);
  const variants = flags.includes("--variant")
    ? []
    : Object.keys(script.models).flatMap((model) => ["--variant", `model=${model}`]);
  const request = flags.some((flag) => /^--(prompt|reference)/.test(flag))
    ? []
    : ["--prompt", "Find the answer."];
  const options = ["--permissions", "all", "--json", ...request, ...variants, ...flags];
  return { agent, args: ["compare", ...options, "--", ...agent.argv] };
}

/** Each trial's classification, by run. */
export function outcomesOf({ trials }) {
  const outcomes: Record<string, string[]> = {};
  for (const { laneId, classification } of trials) (outcomes[laneId] ??= []).push(classification);
  return outcomes;
}

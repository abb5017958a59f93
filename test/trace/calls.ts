import type { Call } from "../../src/trace/trace";
import { callFactsOf, type RawCall } from "../../src/trace/canonical";
import { traceFold } from "../../src/trace/trace";

/** Calls from lines such as "Read a.js" or "Bash npm test!", where "!" marks a failure. */
export function callsOf(...lines: string[]) {
  const { add, trace } = traceFold();
  lines.forEach((line, index) => {
    const [, toolName, argument, failed] = /^(\S+) ?(.*?)(!?)$/.exec(line)!;
    const toolCallId = `call-${index}`;
    add({ type: "tool-call-started", toolCallId, ...callFactsOf(rawCall(toolName, argument), {}) });
    add({ type: "tool-call-result", toolCallId, content: "", isError: failed === "!" });
  });
  return trace.calls;
}

export function rawCall(toolName: string, argument: string): RawCall {
  const [path, text = "new"] = argument.split(" ");
  const inputs = {
    Bash: { command: argument },
    Grep: { pattern: argument },
    Read: { file_path: path },
    Edit: { file_path: path, old_string: "old", new_string: text },
  };
  return { toolName, input: inputs[toolName] ?? {} };
}

/** The weight of the best matching, from the plain table over all pairs of items. */
export function bestWeight<Item>(left: Item[], right: Item[], weigh: (a: Item, b: Item) => number) {
  let above = new Int32Array(right.length + 1);
  for (const a of left) {
    const row = new Int32Array(right.length + 1);
    for (let j = 0; j < right.length; j++) {
      row[j + 1] = Math.max(row[j], above[j + 1], above[j] + weigh(a, right[j]));
    }
    above = row;
  }
  return above[right.length];
}

export const WEIGHTS = { exact: 10, "same-resource": 8, "same-tool": 4 };

const typeOf = ({ kind }: Call) => (kind === "read" || kind === "edit" ? "file" : kind);

export function weightOf(a: Call, b: Call) {
  if (a.argumentsKey === b.argumentsKey) return WEIGHTS.exact;
  if (a.resource && a.resource === b.resource && typeOf(a) === typeOf(b))
    return WEIGHTS["same-resource"];
  return a.tool === b.tool || (a.operation && a.operation === b.operation)
    ? WEIGHTS["same-tool"]
    : 0;
}

/** A line for `callsOf`, over `files` files. */
export function randomLine(random: () => number, files: number) {
  const pick = (count: number) => Math.floor(random() * count);
  const file = `src/f${pick(files)}.js`;
  const lines = [
    `Read ${file}`,
    `Bash cat ${file}`,
    `Edit ${file} v${pick(3)}`,
    `Grep name${pick(files)}`,
  ];
  return [...lines, `Bash npm run task${pick(4)}`, `Tool${pick(3)}`][pick(6)];
}

/** `lines` with the given share of them dropped, replaced or followed by a new one. */
export function varied(lines: string[], share: number, random: () => number, files: number) {
  return lines.flatMap((line) => {
    if (random() >= share) return [line];
    const other = randomLine(random, files);
    return [[], [other], [line, other]][Math.floor(random() * 3)];
  });
}

// Turns the patch formats that agents write into edits.
import type { Edit } from "./events";

/** The edits of an `apply_patch` envelope, one for each file. */
export function editsOfPatch(patch: string): Edit[] {
  const body = patch.replace(/^\*\*\* End Patch[^]*/m, "");
  const sections = body.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).slice(1);
  return sections.map((section) => {
    const [, action, path = "", hunks = ""] = /^(\w+) File: (.*)\r?\n?([^]*)/.exec(section) ?? [];
    const edit = editOfHunks(path.trim(), hunks);
    return action === "Add" ? { path: edit.path, newText: edit.newText } : edit;
  });
}

/** The two sides of a unified diff's hunks. */
export function editOfHunks(path: string, hunks: string): Edit {
  const lines = hunks.replace(/^--- .*\n\+\+\+ .*\n/, "").split("\n");
  const side = (sign: string) =>
    lines
      .filter((line) => line.startsWith(" ") || line.startsWith(sign))
      .map((line) => `${line.slice(1)}\n`)
      .join("");
  return { path, oldText: side("-"), newText: side("+") };
}

/**
 * The lines that an edit changes. Agents report one edit as a snippet, a hunk or the whole file,
 * and all three have this in common.
 */
export function changedLines({ oldText = "", newText }: Edit): [string, string] {
  const [before = [], after = []] = [oldText, newText].map((text) =>
    text.replace(/\n$/, "").split("\n"),
  );
  // One line stays on each side, or insertions at different places would look alike.
  const spare = Math.min(before.length, after.length) - 1;
  let [head, tail] = [0, 0];
  while (tail < spare && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (head + tail < spare && before[head] === after[head]) head++;
  const [removed = "", added = ""] = [before, after].map((lines) =>
    lines.slice(head, lines.length - tail).join("\n"),
  );
  let indent = 0;
  while (removed[indent] === added[indent] && /[ \t]/.test(removed[indent] ?? "")) indent++;
  return [removed.slice(indent), added.slice(indent)];
}

// Results go to stdout, and all else to stderr.
import { isatty } from "node:tty";
import { stripVTControlCharacters } from "node:util";
import { createColors, isColorSupported } from "picocolors";

export const EXIT = { noResult: 1, badInput: 2, failOn: 3 };

export const colors = createColors(isColorSupported && isatty(process.stdout.fd));

export function tell(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

/** Prints `document` under --json, and otherwise the lines, whose foreign text must be `plain`. */
export function print(options: { json?: boolean }, document: unknown, lines: () => string[]): void {
  const text = options.json ? JSON.stringify(document, undefined, 2) : lines().join("\n");
  process.stdout.write(`${text}\n`);
}

/** Users' and agents' text cannot move the cursor, set a title or reverse what follows it. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "\uFFFD");
}

export function oneLine(text: string, width: number): string {
  const line = plain(text).replace(/\s+/g, " ").trim();
  return line.length > width ? `${line.slice(0, width - 1)}…` : line;
}

/** Pads cells into columns, leaving out each column that holds nothing below its heading. */
export function table(headings: string[], rows: (string | undefined)[][]): string[] {
  const columns = headings
    .map((heading, index) => [heading, ...rows.map((row) => oneLine(row[index] ?? "", 100))])
    .filter((cells) => cells.slice(1).some(Boolean));
  const padded = columns.map((cells) => {
    const width = cells.reduce((widest, cell) => Math.max(widest, cell.length), 0);
    return cells.map((cell) => cell.padEnd(width));
  });
  return (padded[0] ?? []).map((_, row) => {
    const line = padded
      .map((cells) => cells[row])
      .join("  ")
      .trimEnd();
    return row === 0 ? colors.dim(line) : line;
  });
}

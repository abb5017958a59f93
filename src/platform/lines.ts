// Reads a file of lines that may still be growing, a bounded batch at a time.
import { open } from "node:fs/promises";
import { ifPresent } from "./errors";

export interface Line {
  /** Without the line end. */
  bytes: Buffer;
  offset: number;
}

export interface LineReader {
  /** The next whole lines, or none at the file's present end. A missing file has none yet. */
  next(): Promise<Line[]>;
}

const BATCH_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export function lineReader(path: string): LineReader {
  let position = 0;
  return {
    async next() {
      for (let size = BATCH_BYTES; ; size *= 4) {
        const bytes = await readRange(path, position, size);
        // A line that needed more room is a batch of its own.
        const whole =
          (size > BATCH_BYTES ? bytes.indexOf(NEWLINE) : bytes.lastIndexOf(NEWLINE)) + 1;
        if (whole === 0 && bytes.length === size) continue;
        const lines = split(bytes.subarray(0, whole), position);
        position += whole;
        return lines;
      }
    },
  };
}

export async function readLineAt(
  path: string,
  line: { offset: number; length: number },
): Promise<string> {
  return (await readRange(path, line.offset, line.length)).toString();
}

function split(bytes: Buffer, base: number): Line[] {
  const lines: Line[] = [];
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start);
    lines.push({ bytes: bytes.subarray(start, end), offset: base + start });
    start = end + 1;
  }
  return lines;
}

async function readRange(path: string, position: number, length: number): Promise<Buffer> {
  const file = await ifPresent(open(path));
  if (!file) return Buffer.alloc(0);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

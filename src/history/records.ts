// Turns a session file into JSON values, a bounded batch at a time. It knows no agent's format.
import { open, type FileHandle } from "node:fs/promises";
import { parse, type ParseError } from "jsonc-parser";
import { LIMITS } from "../evidence/limits";
import { decodeText, refuseLargerThan } from "../platform/documents";

/** `undefined` stands for a line that is not JSON. */
export type Batch = unknown[];

/** `head` is enough to find the first request. */
export type Extent = "head" | "whole";

const FIRST_CHUNK = 16 * 1024;
/** Small enough that a batch is garbage before the collector has to move it. */
const CHUNK = 128 * 1024;
const HEAD_BYTES = { lines: 16 * 1024 * 1024, document: 256 * 1024 };
/** One JSON value must be parsed whole, and V8 holds no string of twice this size. */
const VALUE_BYTES = LIMITS.trajectoryBytes / 2;
const NEWLINE = 0x0a;

/** A comment or a program's banner may come before the first line of JSON. */
const FIRST_VALUE = /^[ \t]*(\{|\[\s*[{\]]).*\n?/m;
/** A list, or an object that goes on past its line. */
const OPENS_DOCUMENT = /^\s*(\[|\{\s*\/[/*])|[{[,][ \t]*\n$/;

export async function* recordsIn(path: string, extent: Extent): AsyncGenerator<Batch> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    if (extent === "whole") refuseLargerThan(LIMITS.sessionBytes, size, `The session ${path}`);
    const start = await readStart(file, FIRST_CHUNK);
    // UTF-16, as PowerShell writes it, and lines that end in CR alone are split only once decoded.
    const splitsAtBytes = !start.includes(0) && (start.includes(NEWLINE) || !start.includes("\r"));
    if (splitsAtBytes && documentStart(decodeText(start)) === undefined) {
      yield* linesIn(chunksOf(file, start, extent === "head" ? HEAD_BYTES.lines : Infinity), path);
      return;
    }
    const length = extent === "head" ? Math.min(size, HEAD_BYTES.document) : size;
    refuseLargerThan(VALUE_BYTES, length, `The session ${path}, which must be read whole,`);
    yield recordsOfText(decodeText(await readStart(file, length)));
  } finally {
    await file.close();
  }
}

async function* linesIn(chunks: AsyncIterable<Buffer>, path: string): AsyncGenerator<Batch> {
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  for await (const chunk of chunks) {
    const batch: Batch = [];
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      const joined = from === 0 && Buffer.concat([...unfinished, chunk.subarray(0, end)]);
      addLine(batch, joined ? joined.toString() : chunk.toString("utf8", from, end));
      from = end + 1;
    }
    if (from > 0) [unfinished, unfinishedBytes] = [[], 0];
    unfinished.push(chunk.subarray(from));
    unfinishedBytes += chunk.length - from;
    refuseLargerThan(VALUE_BYTES, unfinishedBytes, `A line of the session ${path}`);
    yield batch;
  }
  const last: Batch = [];
  addLine(last, Buffer.concat(unfinished).toString());
  yield last;
}

/** The rest is read only if the first chunk was not enough, and then ahead of its use. */
async function* chunksOf(file: FileHandle, first: Buffer, end: number): AsyncGenerator<Buffer> {
  yield first;
  yield* file.createReadStream({
    start: first.length,
    end,
    highWaterMark: CHUNK,
    autoClose: false,
  });
}

function recordsOfText(text: string): Batch {
  const start = documentStart(text);
  const batch: Batch = [];
  if (start === undefined) {
    for (const line of text.split("\n")) addLine(batch, line);
    return batch;
  }
  const errors: ParseError[] = [];
  const body = text.slice(start);
  // The slower parser allows comments, and keeps what it could read of a document cut short.
  const value: unknown = parseJson(body) ?? parse(body, errors, { allowTrailingComma: true });
  return [value, errors.length > 0 ? [undefined] : []].flat();
}

/** Where the one JSON document in `text` starts, or undefined if it holds a value on each line. */
function documentStart(text: string): number | undefined {
  const first = FIRST_VALUE.exec(text);
  if (!first || !OPENS_DOCUMENT.test(first[0])) return undefined;
  // No object goes on with another object, so this is a line that was cut after a comma.
  const isCutLine = /^\{.*,\n$/.test(first[0]) && text[first.index + first[0].length] === "{";
  return isCutLine ? undefined : first.index;
}

function addLine(batch: Batch, line: string): void {
  if (line.startsWith("{")) return void batch.push(parseJson(line));
  // Trimming also takes off a byte order mark. The prefixes are those of server-sent events.
  const bare = line.trim().replace(/^data: ?/, "");
  if (bare !== "" && !/^(event|id|retry):/.test(bare)) batch.push(parseJson(bare));
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function readStart(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, 0);
  return buffer.subarray(0, bytesRead);
}

// Reads the files that people write, however their editor saved them.
import { readFile, stat } from "node:fs/promises";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import type { Static, TSchema } from "@sinclair/typebox";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { LIMITS } from "../evidence/limits";
import { problemWith } from "../evidence/problems";
import { hasCode, ifPresent, InputError } from "./errors";

/** Reads a JSON document, which may hold comments and trailing commas. `what` names it in errors. */
export async function readDocument<Schema extends TSchema>(
  path: string,
  schema: Schema,
  what: string,
): Promise<Static<Schema>> {
  return parseDocument(await readBytes(path, what), schema, `The ${what} ${path}`);
}

/** `name` opens a sentence, as in "The manifest a.json". */
export function parseDocument<Schema extends TSchema>(
  bytes: Uint8Array,
  schema: Schema,
  name: string,
): Static<Schema> {
  const text = decodeText(bytes);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    const lines = text.slice(0, errors[0].offset).split("\n");
    const place = `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
    const cause = printParseErrorCode(errors[0].error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new InputError(`${name} is not valid JSON: ${cause} at ${place}.`);
  }
  return checked(schema, value, name);
}

/** Returns `value` with its schema's type, or says where it differs. */
export function checked<Schema extends TSchema>(
  schema: Schema,
  value: unknown,
  name: string,
): Static<Schema> {
  const problem = problemWith(schema, value);
  if (problem) throw new InputError(`${name} is not valid: ${problem}.`);
  return value;
}

export async function readBytes(
  path: string,
  what: string,
  limit: number = LIMITS.documentBytes,
): Promise<Buffer> {
  const stats = await ifPresent(stat(path));
  if (!stats) throw new InputError(`The ${what} ${path} does not exist. Check the path.`);
  if (stats.isDirectory()) throw new InputError(`The ${what} ${path} is a folder. Name a file.`);
  refuseLargerThan(limit, stats.size, `The ${what} ${path}`);
  return readFile(path).catch((error: unknown) => {
    if (!hasCode(error, "EACCES", "EPERM")) throw error;
    throw new InputError(`The ${what} ${path} cannot be read. Check its permissions.`);
  });
}

export function refuseLargerThan(limit: number, size: number, name: string): void {
  if (size <= limit) return;
  const mebibytes = (bytes: number) => `${Math.ceil((bytes / 2 ** 20) * 10) / 10} MiB`;
  throw new InputError(`${name} is ${mebibytes(size)}, and the limit is ${mebibytes(limit)}.`);
}

/** Text with LF line ends, as the WHATWG Encoding Standard decodes it. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes).replace(/\r\n?/g, "\n");
}

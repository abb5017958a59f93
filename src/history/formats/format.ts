// What every session format provides, and the few things that all of them record alike.
import { fieldsOf, isFields, stringOf, type Fields } from "../../trace/fields";
import { parseJson } from "../records";
import type { Transcript } from "../transcript";

export interface Format {
  id: string;
  label: string;
  /** Whether only this format has such a record. */
  recognises: (record: Fields) => boolean;
  reader: (transcript: Transcript) => Reader;
}

export interface Reader {
  /** Returns false for a record of a type that the format is not known to have. */
  read: (record: Fields) => boolean;
  /** Writes what was held back. */
  finish?: () => void;
}

/** The text of content that is a string, a part or a list of parts. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(textOf).filter(Boolean).join("\n");
  return stringOf(fieldsOf(content).text) ?? "";
}

/** A call's output, which is shown as JSON where it is not text. */
export function outputOf(content: unknown): string {
  return textOf(content) || (isFields(content) ? JSON.stringify(content) : "");
}

/** Arguments that may have been recorded as JSON text. */
export function inputOf(recorded: unknown): unknown {
  return typeof recorded === "string" && recorded.startsWith("{")
    ? (parseJson(recorded) ?? recorded)
    : recorded;
}

/** Neighbouring records often repeat a date, and parsing one is slow. */
let lastDate = { text: "", time: NaN };

/** Epoch milliseconds, from those or from a date in text. */
export function timeOf(value: unknown): number | undefined {
  if (typeof value === "string" && value !== lastDate.text)
    lastDate = { text: value, time: Date.parse(value) };
  const time = typeof value === "string" ? lastDate.time : value;
  return typeof time === "number" && Math.abs(time) <= 8.64e15 ? time : undefined;
}

export function idOf(value: unknown): string {
  return typeof value === "number" ? String(value) : (stringOf(value) ?? "");
}

/** The number that `pattern` captures. */
export function exitCodeIn(text: string, pattern: RegExp): number | undefined {
  const code = pattern.exec(text)?.[1];
  return code === undefined ? undefined : Number(code);
}

/** Whether an event says that its call failed, in any of the usual spellings. */
export function saysFailed({ isError, is_error, error, success, status }: Fields): boolean {
  const isBad = /^(error|failed|denied|declined|cancelled|aborted)$/.test(stringOf(status) ?? "");
  return isBad || isError === true || is_error === true || success === false || Boolean(error);
}

export function words(list: string): ReadonlySet<unknown> {
  return new Set(list.trim().split(/\s+/));
}

// Reads one event of a trajectory by its place in the file, so that no body is kept in memory.
import { Type, type Static } from "@sinclair/typebox";
import { TypeCompiler, type TypeCheck } from "@sinclair/typebox/compiler";
import { Text } from "../evidence/shapes";
import { readLineAt } from "../platform/lines";
import { TraceEvent, type Edit } from "../trace/events";
import { withoutBodies } from "../trace/trace";

const PREVIEW = { characters: 4000, lines: 40 };

export const EventLine = Type.Object({
  path: Text,
  offset: Type.Integer({ minimum: 0 }),
  length: Type.Integer({ minimum: 0 }),
});
export type EventLine = Static<typeof EventLine>;

/** A call's input or output, or else one side of one of its edits. */
export interface TextPlace {
  line: EventLine;
  edit?: { index: number; side: "oldText" | "newText" };
}

/** The event without its bodies, and the start of its text. */
export async function readOutline(line: EventLine) {
  const event = parseTraceEvent(await readLineAt(line.path, line));
  return event && { event: withoutBodies(event), preview: previewOf(textOf(event)) };
}

export async function readText({ line, edit }: TextPlace): Promise<string | undefined> {
  const event = parseTraceEvent(await readLineAt(line.path, line));
  return edit ? (editsOf(event)[edit.index]?.[edit.side] ?? "") : textOf(event);
}

/** Compiled, since a long trace has hundreds of thousands of lines. */
let shape: TypeCheck<typeof TraceEvent> | undefined;

/** Undefined for a damaged line. */
export function parseTraceEvent(text: string): TraceEvent | undefined {
  shape ??= TypeCompiler.Compile(TraceEvent);
  try {
    const value: unknown = JSON.parse(text);
    return shape.Check(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A call's input or output, as a person would read it. */
function textOf(event: TraceEvent | undefined): string | undefined {
  if (event?.type === "tool-call-result") return event.content;
  if (!event || !("argumentsKey" in event)) return undefined;
  const { input, command } = event;
  if (input === undefined) return command;
  if (typeof input !== "object" || input === null) return readable(input);
  const fields = Object.entries(input).map(([name, value]) => {
    const text = readable(value);
    return text.includes("\n") ? `${name}:\n${text.replace(/^(?=.)/gm, "  ")}` : `${name}: ${text}`;
  });
  return fields.join("\n");
}

/** JSON would put a whole file on one line, between escapes. */
function readable(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value, undefined, 2);
}

export function editsOf(event: TraceEvent | undefined): Edit[] {
  return (event && "edits" in event ? event.edits : undefined) ?? [];
}

function previewOf(whole: string | undefined) {
  if (!whole) return undefined;
  const text = whole.slice(0, PREVIEW.characters).split("\n", PREVIEW.lines).join("\n");
  return { text, cut: text.length < whole.length };
}

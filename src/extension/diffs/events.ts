// Reads one event of a trajectory by its place in the file, so that no body is kept in memory.
import { Type, type Static } from "@sinclair/typebox";
import { Value } from "@sinclair/typebox/value";
import { Text } from "../../evidence/shapes";
import { readLineAt } from "../../platform/lines";
import { TraceEvent, type Edit } from "../../trace/events";

export const EventLine = Type.Object({
  path: Text,
  offset: Type.Integer({ minimum: 0 }),
  length: Type.Integer({ minimum: 0 }),
});
export type EventLine = Static<typeof EventLine>;

export async function readEvent(line: EventLine): Promise<TraceEvent | undefined> {
  return parseEvent(await readLineAt(line.path, line));
}

/** Undefined for a damaged line. */
export function parseEvent(text: string): TraceEvent | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Value.Check(TraceEvent, value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A call's input or output, as a person would read it. */
export function textOf(event: TraceEvent | undefined): string | undefined {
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

// The neutral trajectory: trace events as a trial stores them, or as other tools write them, with
// only a call's id, name and input.
import { Check } from "@sinclair/typebox/value";
import { TraceEvent } from "../../trace/events";
import { numberOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { idOf, inputOf, outputOf, textOf, type Format } from "./format";

const SCHEMAS = new Map(
  TraceEvent.anyOf.map((schema) => [schema.properties.type.const as unknown, schema]),
);
const BOOKKEEPING = /^(run|message|tool-call)-/;

export const neutral: Format = {
  id: "neutral",
  label: "Neutral trajectory",
  recognises: ({ type }) => SCHEMAS.has(type),
  reader: (transcript) => ({
    read(record) {
      transcript.describe({ cwd: stringOf(record.cwd) });
      const id = idOf(record.toolCallId);
      const isOurs = record.type !== "tool-call-result" || transcript.stateOf(id) === "unknown";
      const event = isOurs ? canonicalEventOf(record) : undefined;
      if (event?.type === "user-message") transcript.request(event.text);
      else if (event) transcript.push(event);
      else return readBare(transcript, id, record);
      return true;
    },
  }),
};

/** Without the ids of the comparison that it was stored for. */
function canonicalEventOf(record: Fields): TraceEvent | undefined {
  const schema = SCHEMAS.get(record.type);
  if (!schema) return undefined;
  const event: Record<string, unknown> = {};
  for (const key in schema.properties) if (key in record) event[key] = record[key];
  return Check(schema, event) ? event : undefined;
}

function readBare(transcript: Transcript, id: string, record: Fields): boolean {
  const call = { toolName: stringOf(record.toolName) ?? "tool", input: inputOf(record.input) };
  switch (record.type) {
    case "tool-call-started":
      transcript.call(id, call);
      return true;
    case "tool-call-updated":
      transcript.revise(id, call);
      return true;
    case "tool-call-result":
      transcript.result(id, {
        content: outputOf(record.content),
        isError: record.isError === true,
        exitCode: numberOf(record.exitCode),
      });
      return true;
    case "agent-message":
    case "text-delta":
      transcript.stream(textOf(record.text), "text");
      return true;
    default:
      return BOOKKEEPING.test(stringOf(record.type) ?? "");
  }
}

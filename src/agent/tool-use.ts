// Reads one tool call out of the frames that describe it.
import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Edit, ToolKind } from "../trace/events";
import { fieldsOf, numberOf, stringOf } from "../trace/fields";
import type { Quirks } from "./quirks/quirks";

/** A call's updates so far, laid over each other. */
export interface MergedCall extends ToolCallUpdate {
  /** Later frames may replace these two, which for some agents say what no other frame does. */
  firstTitle?: string;
  firstText: string;
  /** Outlasts content that no longer holds the diff. */
  edits: Edit[];
  exitCode?: number;
}

export interface ToolUse {
  toolName: string;
  kind?: ToolKind;
  title?: string;
  input?: unknown;
  locations: string[];
  edits: Edit[];
  output: string;
  exitCode?: number;
}

/** A field that is absent or null is unchanged. */
export function mergeCall(call: MergedCall | undefined, update: ToolCallUpdate): MergedCall {
  const given = Object.entries(update).filter(([, value]) => (value ?? undefined) !== undefined);
  const edits = (update.content ?? []).flatMap(editOf);
  return {
    toolCallId: update.toolCallId,
    firstTitle: update.title ?? undefined,
    firstText: textOf(update.content),
    ...call,
    ...Object.fromEntries(given),
    edits: edits.length > 0 ? edits : (call?.edits ?? []),
    exitCode: numberOf(fieldsOf(update._meta?.terminal_exit).exit_code) ?? call?.exitCode,
  };
}

export function toolUseOf(call: MergedCall, quirks: Quirks): ToolUse {
  const use: ToolUse = {
    toolName: call.name ?? call.kind ?? "other",
    kind: call.kind ?? undefined,
    title: call.title ?? undefined,
    input: call.rawInput,
    locations: (call.locations ?? []).map(({ path }) => path),
    edits: call.edits,
    output: textOf(call.content) || rawTextOf(call.rawOutput),
    exitCode: call.exitCode,
  };
  return { ...use, ...quirks.repairCall?.(use, call) };
}

/** The next piece of a command's output, in an extension that several agents share. */
export function terminalPieceOf({ _meta }: ToolCallUpdate): string | undefined {
  return stringOf(fieldsOf(_meta?.terminal_output_delta ?? _meta?.terminal_output).data);
}

function editOf(part: ToolCallContent): Edit[] {
  if (part.type !== "diff") return [];
  return [{ path: part.path, oldText: part.oldText ?? undefined, newText: part.newText }];
}

function textOf(content?: ToolCallContent[] | null): string {
  return (content ?? [])
    .flatMap((part) =>
      part.type === "content" && part.content.type === "text" ? part.content.text : [],
    )
    .join("\n");
}

function rawTextOf(rawOutput: unknown): string {
  const { output, stdout, stderr } = fieldsOf(rawOutput);
  return [rawOutput, output, stdout, stderr].flatMap((part) => stringOf(part) ?? []).join("");
}

// Codex's tool calls. A call is recorded as the model's request and its output, as an event when
// the work is done, or as both. In code mode the model's request is only a script.
import type { RawCall } from "../../trace/canonical";
import type { Edit } from "../../trace/events";
import { fieldsOf, numberOf, stringOf, type Fields } from "../../trace/fields";
import { editOfHunks } from "../../trace/patches";
import { parseJson } from "../records";
import type { Result, Transcript } from "../transcript";
import { exitCodeIn, idOf, inputOf, outputOf, saysFailed, textOf, timeOf } from "./format";

export function codexCalls(transcript: Transcript) {
  /** Scripts that no event has explained so far. */
  const scripts = new Map<string, { code: string; at?: number; output?: string }>();
  /** A command that outlives its call goes on as a numbered process, which later calls poll. */
  const processes = new Map<string, string>();
  const polls = new Map<string, string>();

  function readItem(item: Fields): boolean {
    const id = idOf(item.call_id ?? item.id);
    switch (item.type) {
      case "function_call":
      case "custom_tool_call":
        readRequest(id, stringOf(item.name) ?? "tool", inputOf(item.arguments ?? item.input));
        return true;
      case "local_shell_call": {
        const { command, working_directory: cwd } = fieldsOf(item.action);
        transcript.call(id, { toolName: "local_shell", input: { command, cwd } });
        return true;
      }
      case "web_search_call":
        transcript.call(id, { toolName: "web_search", input: item.action });
        transcript.result(id, { content: "", isError: saysFailed(item) });
        return true;
      case "function_call_output":
      case "custom_tool_call_output":
      case "local_shell_call_output":
        readOutput(id, outputOf(fieldsOf(item.output).content ?? item.output));
        return true;
      default:
        return false;
    }
  }

  function readRequest(id: string, toolName: string, input: unknown): void {
    const { session_id: process, chars, cell_id: cell } = fieldsOf(input);
    const polled = toolName === "write_stdin" && !chars && processes.get(idOf(process));
    if (polled) polls.set(id, polled);
    else if (toolName === "exec" && typeof input === "string") {
      scripts.set(id, { code: input, at: transcript.at });
    } else if (toolName !== "wait" || cell === undefined) transcript.call(id, { toolName, input });
  }

  function readOutput(id: string, output: string): void {
    const script = scripts.get(id);
    if (script) {
      script.output = output;
      if (/^Script (completed|failed)/.test(output)) flush();
      return;
    }
    const callId = polls.get(id) ?? id;
    polls.delete(id);
    const process = /^Process running with session ID (\d+)/m.exec(headerOf(output))?.[1];
    if (process) processes.set(process, callId);
    else if (transcript.stateOf(callId) === "open") transcript.result(callId, resultOf(output));
  }

  function readEvent(item: Fields, { started_at_ms: startedAt }: Fields): void {
    const call = callOf(item);
    if (!call) return;
    const id = idOf(item.call_id ?? item.id);
    if (transcript.stateOf(id) === "unknown") {
      const endedAt = transcript.at;
      scripts.clear();
      transcript.at = timeOf(startedAt) ?? endedAt;
      transcript.call(id, call);
      transcript.at = endedAt;
    }
    const output = item.aggregated_output ?? item.result ?? [item.stdout, item.stderr];
    transcript.result(id, {
      content: outputOf(fieldsOf(output).content ?? output),
      isError: saysFailed(item) || "Err" in fieldsOf(item.result),
      exitCode: numberOf(item.exit_code),
    });
  }

  /** Writes the scripts that ran nothing with an event of its own, or were cut short. */
  function flush(): void {
    const now = transcript.at;
    for (const [id, { code, at, output }] of scripts) {
      const [, toolName, argument = ""] =
        /^\w*\(?await tools\.(\w+)\((.*?)\)\)?;?$/s.exec(code) ?? [];
      const input = parseJson(argument);
      transcript.at = at;
      transcript.call(
        id,
        toolName && input ? { toolName, input } : { toolName: "exec", input: { code } },
      );
      transcript.at = now;
      if (output && !output.startsWith("Script running")) transcript.result(id, resultOf(output));
    }
    scripts.clear();
  }

  return { readItem, readEvent, flush };
}

function callOf(item: Fields): RawCall | undefined {
  switch (item.type) {
    case "CommandExecution":
    case "exec_command_end": {
      const cwd = stringOf(item.cwd);
      return {
        toolName: "exec_command",
        input: { command: item.command, cwd: cwd && pathOf(cwd) },
      };
    }
    case "FileChange":
    case "patch_apply_end": {
      const { changes } = item;
      const edits = Object.entries(fieldsOf(changes)).map(([path, change]) => editOf(path, change));
      return { toolName: "apply_patch", input: { changes }, edits };
    }
    case "McpToolCall":
    case "mcp_tool_call_end": {
      const { server, tool, arguments: input } = fieldsOf(item.invocation ?? item);
      return { toolName: `mcp__${idOf(server)}__${idOf(tool)}`, input };
    }
    default:
      return undefined;
  }
}

/** The session may come from another system, whose file URLs Node would refuse. */
function pathOf(folder: string): string {
  if (!folder.startsWith("file://")) return folder;
  const path = folder.replace(/^file:\/\/(\/(?=\w:))?/, "");
  return path.replace(/(%[0-9a-f]{2})+/gi, (run) =>
    Buffer.from(run.replaceAll("%", ""), "hex").toString(),
  );
}

function editOf(path: string, change: unknown): Edit {
  const { type, content, unified_diff: hunks } = fieldsOf(change);
  if (type === "update") return editOfHunks(path, textOf(hunks));
  const text = textOf(content);
  return type === "delete" ? { path, oldText: text, newText: "" } : { path, newText: text };
}

const REFUSED =
  /^(aborted|Script failed|apply_patch verification failed|(exec command|patch) rejected|exec(ution|_command)? (error|failed)|failed (to|in) )/;

/** Output is JSON in early versions, and a header above the text in later ones. */
function resultOf(output: string): Result {
  const early = fieldsOf(output.startsWith('{"output"') ? parseJson(output) : undefined);
  const header = headerOf(output);
  const exitCode =
    numberOf(fieldsOf(early.metadata).exit_code) ??
    exitCodeIn(header, /^(?:Exit code:|Process exited with code) (-?\d+)/m);
  const content = stringOf(early.output) ?? output.slice(header.length);
  return { content, isError: REFUSED.test(output), exitCode };
}

function headerOf(output: string): string {
  return /^(?:Chunk ID|Wall time|Exit code)(?:.*\n){1,6}?Output:\n?/.exec(output)?.[0] ?? "";
}

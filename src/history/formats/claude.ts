// Anthropic messages, one on each line: Claude Code's sessions and stream output, and Qoder's.
import { fieldsOf, isFields, listOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { exitCodeIn, idOf, outputOf, textOf, words, type Format } from "./format";
import { typedIn } from "./typed";

const BOOKKEEPING = words(`
  summary result progress stream_event rate_limit_event queue-operation file-history-snapshot
  last-prompt custom-title ai-title agent-name tag permission-mode pr-link cost-state tools-used
  atis-latch api-request api-request-route api-request-shape api-request-blob`);

export const claude: Format = {
  id: "claude-code",
  label: "Claude Code",
  recognises: (record) => roleOf(record) !== undefined,
  reader(transcript) {
    // A resumed session can repeat earlier lines. Repeated calls are known by their own ids.
    const seen = new Set<unknown>();
    return {
      read(record) {
        const role = roleOf(record);
        if (!role && record.type !== "attachment" && record.type !== "system") {
          return BOOKKEEPING.has(record.type);
        }
        const message = fieldsOf(record.message);
        const hasText = role && record.uuid && textOf(message.content) !== "";
        if (hasText && seen.size === seen.add(record.uuid).size) return true;
        const isSidechain = record.isSidechain === true || Boolean(record.parent_tool_use_id);
        if (role) transcript.opening.isSubagent ??= isSidechain;
        if (isSidechain && transcript.opening.isSubagent === false) {
          transcript.mark("subagents");
          return true;
        }
        const model = stringOf(message.model ?? record.model);
        transcript.describe({
          cwd: stringOf(record.cwd),
          branch: record.gitBranch === "HEAD" ? undefined : stringOf(record.gitBranch),
          model: model === "<synthetic>" ? undefined : model,
        });
        if (role === "user") readUser(transcript, record, message);
        else if (role) readAssistant(transcript, message);
        else if (record.subtype === "compact_boundary") transcript.compacted();
        else readAttachment(transcript, fieldsOf(record.attachment));
        return true;
      },
    };
  },
};

/** Other lines, such as a logged request, also hold a `message`. */
function roleOf({ type, message }: Fields): "user" | "assistant" | undefined {
  if (!isFields(message) || message.content === undefined) return undefined;
  const role = type ?? message.role ?? (textOf(message.content) ? undefined : "assistant");
  return role === "user" || role === "assistant" ? role : undefined;
}

function readUser(transcript: Transcript, record: Fields, { content }: Fields): void {
  if (readToolParts(transcript, listOf(content))) return;
  const { kind = "human" } = fieldsOf(record.origin);
  if (record.isMeta || record.isCompactSummary || record.isSynthetic) return;
  if (kind !== "human" || record.rowSource === "harness") return;
  const written = textOf(content);
  const tagged = (tag: string) => new RegExp(`<${tag}>([^]*?)</${tag}>`).exec(written)?.[1] ?? "";
  // A command such as /model is answered by the program, and then it is no request.
  if (written.startsWith("<local-command-")) transcript.propose("");
  else if (written.startsWith("<command-")) {
    transcript.propose(`${tagged("command-name")} ${tagged("command-args")}`.trim(), ["command"]);
  } else transcript.request(...typedIn(content));
}

function readAssistant(transcript: Transcript, { content, model }: Fields): void {
  const channel = model === "<synthetic>" ? "notice" : "text";
  transcript.say(stringOf(content), channel);
  for (const part of listOf(content)) {
    if (part.type === "text") transcript.say(stringOf(part.text), channel);
    else if (part.type === "thinking") transcript.say(stringOf(part.thinking), "thought");
    else readToolParts(transcript, [part]);
  }
}

/** Returns whether there were any. */
function readToolParts(transcript: Transcript, parts: Fields[]): boolean {
  let found = false;
  for (const part of parts) {
    const type = stringOf(part.type) ?? "";
    if (type.endsWith("tool_use")) {
      const call = { toolName: stringOf(part.name) ?? "tool", input: part.input };
      const id = idOf(part.id);
      if (id && transcript.stateOf(id) !== "unknown") transcript.revise(id, call);
      else transcript.call(id, call);
    } else if (type.endsWith("tool_result")) {
      const [content, isError] = [outputOf(part.content), part.is_error === true];
      const exitCode = isError ? exitCodeIn(content, /^Exit code (\d+)/) : undefined;
      transcript.result(idOf(part.tool_use_id), { content, isError, exitCode });
    } else continue;
    found = true;
  }
  return found;
}

function readAttachment(transcript: Transcript, attachment: Fields): void {
  if (attachment.type === "queued_command" && attachment.commandMode === "prompt") {
    transcript.request(...typedIn(attachment.prompt));
  }
  const status = stringOf(fieldsOf(attachment.context).gitStatus);
  if (status)
    transcript.began({ commit: /^Recent commits:\s+([0-9a-f]{7,})\b/m.exec(status)?.[1] });
}

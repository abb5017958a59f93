// Codex's rollouts. Early versions wrote bare items of the Responses API after a header; later ones
// wrap each in an envelope and repeat most of them as events.
import { fieldsOf, isFields, listOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { codexCalls } from "./codex-calls";
import { textOf, words, type Format, type Reader } from "./format";
import { typedIn } from "./typed";

const ENVELOPES = words("session_meta turn_context response_item event_msg");
const BARE_ITEMS = words("function_call local_shell_call custom_tool_call");
const BOOKKEEPING = words("world_state token_usage_record");

export const codex: Format = {
  id: "codex",
  label: "Codex",
  recognises: (record) =>
    (ENVELOPES.has(record.type) && isFields(record.payload)) ||
    record.record_type === "state" ||
    (BARE_ITEMS.has(record.type) && "call_id" in record) ||
    (record.type === "message" && listOf(record.content)[0]?.type === "input_text") ||
    (isFields(record.session) && Array.isArray(record.items)),
  reader,
};

function reader(transcript: Transcript): Reader {
  const calls = codexCalls(transcript);
  const isNewRequest = firstTelling();
  const isNewAnswer = firstTelling();
  let hasHeader = false;
  let hasRequestEvents = false;

  function read(record: Fields): boolean {
    const payload = fieldsOf(record.payload);
    switch (record.type) {
      case "session_meta":
        readHeader(payload);
        return true;
      case "turn_context":
        transcript.describe({ cwd: stringOf(payload.cwd), model: stringOf(payload.model) });
        return true;
      case "compacted":
        transcript.compacted();
        return true;
      case "event_msg":
        readEvent(payload);
        return true;
      case "response_item":
        readItem(payload, true);
        return true;
      case undefined:
        return readUntyped(record);
      default:
        return BOOKKEEPING.has(record.type) || readItem(record, false);
    }
  }

  function readUntyped(record: Fields): boolean {
    if (record.record_type) return true;
    if (!record.session && !(record.id && record.timestamp)) return false;
    readHeader(fieldsOf(record.session ?? record));
    for (const item of listOf(record.items)) readItem(item, false);
    return true;
  }

  /** A forked session repeats its parent's header after its own. */
  function readHeader({ cwd, git, source }: Fields): void {
    if (hasHeader) return;
    hasHeader = true;
    const { commit_hash: commit, branch } = fieldsOf(git);
    transcript.opening.isSubagent = "subagent" in fieldsOf(source);
    transcript.describe({ cwd: stringOf(cwd), branch: stringOf(branch) });
    transcript.began({ commit: stringOf(commit) });
  }

  function readEvent(event: Fields): void {
    const item = event.type === "item_completed" ? fieldsOf(event.item) : event;
    const source = stringOf(item.type) ?? "";
    if (source === "user_message" || source === "UserMessage") {
      hasRequestEvents = true;
      const [text, marks] = typedIn(item.message ?? item.content);
      if ([item.images, item.local_images].flat().some(Boolean)) marks.push("attachments");
      if (!isNewRequest(text, source)) return;
      calls.flush();
      transcript.request(text, marks);
    } else if (source === "agent_message" || source === "AgentMessage") {
      answer(textOf(item.message ?? item.content), source);
    } else if (source === "thread_rolled_back") transcript.mark("rewound");
    else if (source === "error") transcript.say(stringOf(item.message), "notice");
    else calls.readEvent(item, event);
  }

  function readItem(item: Fields, isWrapped: boolean): boolean {
    if (item.type === "reasoning") transcript.say(textOf(item.summary), "thought");
    else if (item.type !== "message") return calls.readItem(item);
    else if (item.role === "assistant") answer(textOf(item.content), "item");
    else if (item.role === "user" && !hasRequestEvents) {
      const named = /^<environment_context>[^]*?(?:<cwd>|working directory: )([^<\n]+)/;
      const cwd = listOf(item.content).map((part) => named.exec(textOf(part))?.[1]);
      transcript.describe({ cwd: cwd.find(Boolean) });
      // The model's input also holds injected messages, so an event that follows knows better.
      const typed = typedIn(item.content);
      if (!isWrapped) transcript.request(...typed);
      else if (typed[0]) transcript.propose(...typed);
    }
    return true;
  }

  function answer(text: string, source: string): void {
    if (isNewAnswer(text, source)) transcript.say(text);
  }

  return { read, finish: calls.flush };
}

/** One message is told by up to three sources. The same text from the same source is a new one. */
function firstTelling(): (text: string, source: string) => boolean {
  let last = { text: "", sources: [""] };
  return (text, source) => {
    const isRepeat = text === last.text && !last.sources.includes(source);
    last = { text, sources: isRepeat ? [...last.sources, source] : [source] };
    return !isRepeat;
  };
}

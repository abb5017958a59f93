// Pi's sessions: a header, then entries that form a tree. Files of version 1 have no ids.
import { fieldsOf, listOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { exitCodeIn, idOf, textOf, words, type Format } from "./format";
import { typedIn } from "./typed";

const BOOKKEEPING = words(
  "model_change thinking_level_change branch_summary custom custom_message label session_info",
);

export const pi: Format = {
  id: "pi",
  label: "Pi",
  recognises: ({ type, id, cwd, message }) =>
    (type === "session" && id !== undefined && cwd !== undefined) ||
    (type === "message" && "role" in fieldsOf(message)),
  reader(transcript) {
    let lastId: unknown;
    return {
      read(entry) {
        if (entry.type === "session") {
          transcript.describe({ cwd: stringOf(entry.cwd), model: stringOf(entry.modelId) });
          return true;
        }
        if (lastId && "parentId" in entry && entry.parentId !== lastId) transcript.mark("rewound");
        lastId = entry.id;
        if (entry.type === "message") readMessage(transcript, fieldsOf(entry.message));
        else if (entry.type === "compaction") transcript.compacted();
        else return BOOKKEEPING.has(entry.type);
        return true;
      },
    };
  },
};

function readMessage(transcript: Transcript, message: Fields): void {
  const { role, content } = message;
  if (role === "user") transcript.request(...typedIn(content));
  else if (role === "toolResult") {
    const [text, isError] = [textOf(content), message.isError === true];
    const exitCode = isError
      ? exitCodeIn(text.slice(-50), /exited with code (\d+)\s*$/)
      : undefined;
    transcript.result(idOf(message.toolCallId), { content: text, isError, exitCode });
  } else if (role === "assistant") {
    transcript.describe({ model: stringOf(message.model) });
    transcript.say(stringOf(content));
    for (const part of listOf(content)) {
      transcript.say(stringOf(part.thinking), "thought");
      transcript.say(stringOf(part.text));
      if (part.type !== "toolCall") continue;
      transcript.call(idOf(part.id), {
        toolName: stringOf(part.name) ?? "tool",
        input: part.arguments,
      });
    }
    transcript.say(stringOf(message.errorMessage), "notice");
  }
}

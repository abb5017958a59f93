// opencode's sessions, in the shape of `opencode export`: a session's `info`, and messages that
// each have `info` and `parts`. Its stores yield the same shape, one message at a time.
import { fieldsOf, isFields, listOf, numberOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { idOf, textOf, timeOf, type Format } from "./format";
import { typedIn } from "./typed";

const recognises = ({ info, messages, parts }: Fields) =>
  isFields(info) && (Array.isArray(parts) || (Array.isArray(messages) && "id" in info));

export const opencode: Format = {
  id: "opencode",
  label: "opencode",
  recognises,
  reader: (transcript) => ({
    read(record) {
      if (!recognises(record)) return false;
      if (record.messages) {
        const { directory, parentID } = fieldsOf(record.info);
        transcript.opening.isSubagent = Boolean(parentID);
        transcript.describe({ cwd: stringOf(directory) });
      }
      for (const { info, parts } of listOf(record.messages ?? [record])) {
        readMessage(transcript, fieldsOf(info), listOf(parts));
      }
      return true;
    },
  }),
};

function readMessage(transcript: Transcript, info: Fields, parts: Fields[]): void {
  const created = timeOf(fieldsOf(info.time).created);
  transcript.at = created;
  if (info.role === "user") readRequest(transcript, parts);
  transcript.describe({
    cwd: stringOf(fieldsOf(info.path).cwd),
    model: modelOf(info.role === "user" ? fieldsOf(info.model) : info),
  });
  // An answer that is a summary is the compaction's own.
  if (info.role !== "assistant" || info.summary === true) return;
  for (const part of parts) {
    transcript.at = timeOf(fieldsOf(part.time).start) ?? created;
    if (part.type === "text") transcript.say(stringOf(part.text));
    else if (part.type === "reasoning") transcript.say(stringOf(part.text), "thought");
    else if (part.type === "step-start") transcript.began({ tree: stringOf(part.snapshot) });
    else if (part.type === "tool") readCall(transcript, part);
  }
  transcript.say(stringOf(fieldsOf(fieldsOf(info.error).data).message), "notice");
}

function modelOf({ providerID, modelID }: Fields): string | undefined {
  return modelID ? [providerID, modelID].map(idOf).filter(Boolean).join("/") : undefined;
}

function readRequest(transcript: Transcript, parts: Fields[]): void {
  if (parts.some(({ type }) => type === "compaction")) transcript.compacted();
  const [text, marks] = typedIn(parts.filter((part) => !part.synthetic && !part.ignored));
  // `opencode run` puts an argument that holds a space in quotes.
  const isQuoted = /^".* .*"$/s.test(text) && !/(?<!\\)"/.test(text.slice(1, -1));
  transcript.request(isQuoted ? text.slice(1, -1).replaceAll('\\"', '"') : text, marks);
}

function readCall(transcript: Transcript, part: Fields): void {
  const { status, input, output, error, metadata, time } = fieldsOf(part.state);
  const id = idOf(part.callID ?? part.id);
  transcript.at = timeOf(fieldsOf(time).start) ?? transcript.at;
  transcript.call(id, { toolName: stringOf(part.tool) ?? "tool", input });
  if (status !== "completed" && status !== "error") return;
  // A command that fails is still `completed`, and one that was killed has no exit code.
  const { exit } = fieldsOf(metadata);
  transcript.at = timeOf(fieldsOf(time).end);
  transcript.result(id, {
    content: textOf(output ?? error),
    isError: status === "error" || exit === null,
    exitCode: numberOf(exit),
  });
}

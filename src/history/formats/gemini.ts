// Gemini CLI's chats: one document with `messages` in early versions, and later a log of changes in
// which a message is written again each time it grows.
import { sha256 } from "../../platform/digest";
import { fieldsOf, listOf, stringOf, type Fields } from "../../trace/fields";
import type { Result, Transcript } from "../transcript";
import { exitCodeIn, idOf, saysFailed, textOf, timeOf, words } from "./format";
import type { Format, Reader } from "./format";
import { typedIn } from "./typed";

const NOTICES = words("info warning error");
const ENDED = words("success error cancelled");
/** How many texts are searched for the project's folder. */
const SEARCHES = 50;

export const gemini: Format = {
  id: "gemini-cli",
  label: "Gemini CLI",
  recognises: (record) =>
    record.type === "gemini" || ("sessionId" in record && "projectHash" in record),
  reader,
};

function reader(transcript: Transcript): Reader {
  /** What has been written of each message so far. */
  const written = new Map<string, { text: number; thoughts: number; calls: number }>();
  let projectHash: unknown;
  let searches = 0;

  function read(record: Fields): boolean {
    if (record.$rewindTo) transcript.mark("rewound");
    else if (record.$patch) readPatch(fieldsOf(record.$patch));
    else if (record.$set ?? record.sessionId) {
      const header = fieldsOf(record.$set ?? record);
      projectHash ??= header.projectHash;
      transcript.opening.isSubagent ??= header.kind === "subagent";
      listOf(header.messages).forEach(readMessage);
    } else return readMessage(record);
    return true;
  }

  function readMessage(message: Fields): boolean {
    const { type, content } = message;
    if (type !== "user" && type !== "gemini" && !NOTICES.has(type)) return false;
    const id = idOf(message.id);
    const before = id ? written.get(id) : undefined;
    const text = textOf(content);
    const [thoughts, calls] = [listOf(message.thoughts), listOf(message.toolCalls)];
    written.set(id, { text: text.length, thoughts: thoughts.length, calls: calls.length });
    transcript.at = timeOf(message.timestamp);
    if (type === "gemini") {
      transcript.describe({ model: stringOf(message.model) });
      for (const { subject, description } of thoughts.slice(before?.thoughts)) {
        transcript.say(textOf([subject, description]), "thought");
      }
      if (!before?.text) transcript.say(text);
      else if (text.length > before.text) transcript.stream(text.slice(before.text), "text");
      calls.forEach((call, index) => {
        const isNew = call.id
          ? transcript.stateOf(idOf(call.id)) === "unknown"
          : index >= (before?.calls ?? 0);
        readCall(call, isNew, message);
      });
    } else if (before) return true;
    else if (type !== "user") transcript.say(text, "notice");
    else if (text.includes("<state_snapshot>")) transcript.compacted();
    else if (!listOf(content).some((part) => part.functionResponse)) {
      lookForProject([text]);
      const [typed, marks] = typedIn(content);
      transcript.request(textOf(message.displayContent).trim() || typed, marks);
    }
    return true;
  }

  function readCall(call: Fields, isNew: boolean, message: Fields): void {
    const id = idOf(call.id);
    if (isNew) {
      lookForProject(Object.values(fieldsOf(call.args)).map(textOf));
      transcript.at = timeOf(message.timestamp);
      transcript.call(id, { toolName: stringOf(call.name) ?? "tool", input: call.args });
    }
    transcript.at = timeOf(call.timestamp);
    if (ENDED.has(call.status) || call.result) transcript.result(id, resultOf(call));
  }

  function readPatch(patch: Fields): void {
    for (const call of [patch, ...listOf(patch.updates)].flatMap((one) => listOf(one.toolCalls))) {
      readCall(call, false, patch);
    }
  }

  /** The file names its folder only by a hash, which a folder of some path in it will match. */
  function lookForProject(texts: string[]): void {
    if (transcript.opening.cwd || searches++ > SEARCHES) return;
    const paths = texts.flatMap(
      (text) => text.slice(0, 4000).match(/(?:\b\w:\\|(?<![\w.])\/).{1,300}/g) ?? [],
    );
    const folders = paths
      .slice(0, 20)
      .flatMap((path) =>
        [...path.matchAll(/[\\/\s"']|$/g)].map(({ index }) => path.slice(0, index)),
      );
    transcript.describe({ cwd: folders.find((folder) => sha256(folder) === projectHash) });
  }

  return { read };
}

/** A command that failed or was cancelled still has the status `success`. */
function resultOf(call: Fields): Result {
  const [part] = listOf([call.result].flat());
  const { output, error } = fieldsOf(fieldsOf(part?.functionResponse).response);
  const content = textOf(output ?? error ?? call.result) || textOf(call.resultDisplay);
  const isError = saysFailed(call) || error !== undefined;
  if (call.name !== "run_shell_command") return { content, isError };
  const ending = content.slice(Math.max(0, content.lastIndexOf("\nExit Code: ")));
  const trailer = /^\s*Exit Code: (-?\d+)(?:\n(?:Signal|Background|Process|<\/untrusted).*)*\s*$/;
  const wasCut = /^(<untrusted_context>\n)?Command was (automatically )?cancelled/.test(content);
  return { content, isError: isError || wasCut, exitCode: exitCodeIn(ending, trailer) };
}

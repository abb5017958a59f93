// AG-UI events, in which arguments and messages arrive in pieces.
import { fieldsOf, listOf, stringOf, type Fields } from "../../trace/fields";
import type { Transcript } from "../transcript";
import { idOf, inputOf, outputOf, saysFailed, textOf, type Format, type Reader } from "./format";
import { typedIn } from "./typed";

const BOOKKEEPING = /^((RUN|STEP|STATE|MESSAGES|ACTIVITY|THINKING|REASONING)_|RAW$|CUSTOM$)/;

export const agUi: Format = {
  id: "ag-ui",
  label: "AG-UI",
  recognises: ({ type }) => /^(RUN_STARTED$|TOOL_CALL_|TEXT_MESSAGE_)/.test(stringOf(type) ?? ""),
  reader,
};

function reader(transcript: Transcript): Reader {
  const gathering = new Map<string, { toolName: string; text: string }>();
  let lastCallId = "";
  let request: string | undefined;

  function settle(id: string): void {
    const call = gathering.get(id);
    if (call?.text) transcript.revise(id, { toolName: call.toolName, input: inputOf(call.text) });
    gathering.delete(id);
  }

  function endRequest(): void {
    if (request !== undefined) transcript.request(...typedIn(request));
    request = undefined;
  }

  function readCall(event: Fields): void {
    endRequest();
    // A chunk names its call only the first time.
    const id = (lastCallId = idOf(event.toolCallId) || lastCallId);
    const toolName = stringOf(event.toolCallName ?? event.toolName);
    const opens = event.type === "TOOL_CALL_CHUNK" && toolName && !gathering.has(id);
    if (event.type === "TOOL_CALL_START" || opens) {
      gathering.set(id, { toolName: toolName ?? "tool", text: "" });
      transcript.call(id, { toolName: toolName ?? "tool" });
    }
    const call = gathering.get(id);
    if (call) call.text += textOf(event.delta);
    if (event.type === "TOOL_CALL_END" || event.type === "TOOL_CALL_RESULT") settle(id);
    if (event.type === "TOOL_CALL_RESULT") {
      transcript.result(id, { content: outputOf(event.content), isError: saysFailed(event) });
    }
  }

  function readText({ type, role, delta }: Fields): void {
    if (role !== undefined || type === "TEXT_MESSAGE_END") endRequest();
    if (role === "user") request = "";
    if (request !== undefined) request += textOf(delta);
    else if (delta) transcript.stream(textOf(delta), "text");
  }

  return {
    read(event) {
      const type = stringOf(event.type) ?? "";
      if (type.startsWith("TOOL_CALL_")) readCall(event);
      else if (type.startsWith("TEXT_MESSAGE_")) readText(event);
      else if (/^(THINKING|REASONING)_/.test(type) && event.delta) {
        transcript.stream(textOf(event.delta), "thought");
      } else if (type === "RUN_STARTED") {
        const last = listOf(fieldsOf(event.input).messages).at(-1);
        if (last?.role === "user") transcript.request(...typedIn(last.content));
      } else if (type === "RUN_ERROR") transcript.say(stringOf(event.message), "notice");
      else return BOOKKEEPING.test(type);
      return true;
    },
    finish() {
      endRequest();
      [...gathering.keys()].forEach(settle);
    },
  };
}

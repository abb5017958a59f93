// Qoder's event log. Its transcripts are Anthropic messages, which claude.ts reads.
import { fieldsOf, numberOf, stringOf } from "../../trace/fields";
import { idOf, inputOf, outputOf, saysFailed, type Format } from "./format";

const BOOKKEEPING = /^(tool|model|turn|hook|permission|session)\./;

export const qoder: Format = {
  id: "qoder",
  label: "Qoder",
  recognises: ({ type }) => type === "tool.requested" || type === "tool.execution.finished",
  reader: (transcript) => ({
    read(record) {
      const event = { ...record, ...fieldsOf(record.data) };
      const id = idOf(event.toolInvocationId ?? event.tool_call_id);
      transcript.describe({ cwd: stringOf(event.cwd), model: stringOf(event.model) });
      if (record.type === "tool.requested") {
        const { filePath, commandText } = event;
        const given = fieldsOf(inputOf(event.input ?? event.args));
        transcript.call(id, {
          toolName: stringOf(event.toolName ?? event.tool_name) ?? "tool",
          input: { filePath, commandText, ...given },
        });
      } else if (record.type === "tool.execution.finished") {
        transcript.result(id, {
          content: outputOf(event.output ?? event.content ?? event.error),
          isError: saysFailed(event),
          exitCode: numberOf(event.exitCode ?? event.exit_code),
        });
      }
      return BOOKKEEPING.test(stringOf(record.type) ?? "");
    },
  }),
};

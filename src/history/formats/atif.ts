// ATIF, Harbor's Agent Trajectory Interchange Format, in any version 1.x.
import { Check, Clean } from "@sinclair/typebox/value";
import { CallFacts } from "../../trace/events";
import { fieldsOf, listOf, numberOf, stringOf, type Fields } from "../../trace/fields";
import type { Result, Transcript } from "../transcript";
import { idOf, inputOf, outputOf, saysFailed, textOf, timeOf, type Format } from "./format";
import { typedIn } from "./typed";

const recognises = (record: Fields) =>
  /^ATIF-v1\b/.test(stringOf(record.schema_version) ?? "") && Array.isArray(record.steps);

export const atif: Format = {
  id: "atif",
  label: "ATIF",
  recognises,
  reader: (transcript) => ({
    read(record) {
      if (!recognises(record)) return false;
      const agent = fieldsOf(record.agent);
      const { cwd, cwds, commit, git } = { ...fieldsOf(agent.extra), ...fieldsOf(record.extra) };
      transcript.describe({
        cwd: stringOf([cwd ?? cwds].flat()[0]),
        model: stringOf(agent.model_name),
      });
      transcript.began({ commit: stringOf(commit ?? fieldsOf(git).commit_hash) });
      for (const step of listOf(record.steps)) {
        if (step.is_copied_context !== true) readStep(transcript, step);
      }
      return true;
    },
  }),
};

function readStep(transcript: Transcript, step: Fields): void {
  const extra = fieldsOf(step.extra);
  transcript.at = timeOf(step.timestamp);
  if (step.source === "user") transcript.request(...typedIn(step.message));
  else if (step.source === "agent") {
    transcript.say(stringOf(step.reasoning_content), "thought");
    transcript.say(textOf(step.message));
  } else if (extra.notice === true) transcript.say(textOf(step.message), "notice");
  transcript.describe({ cwd: stringOf(extra.cwd), model: stringOf(step.model_name) });

  const calls = listOf(step.tool_calls);
  const results = listOf(fieldsOf(step.observation).results);
  for (const call of calls) {
    const toolName = stringOf(call.function_name) ?? "tool";
    const input = inputOf(call.arguments);
    // An export of ours has the canonical facts, which some agents' arguments alone do not give.
    const facts = extra.call && calls.length === 1 && Clean(CallFacts, extra.call);
    const canonical = Check(CallFacts, facts) ? { ...facts, input } : undefined;
    transcript.call(idOf(call.tool_call_id), { toolName, input }, canonical);
  }
  transcript.at = timeOf(extra.ended_at);
  const end = (id: unknown, result: Fields) => {
    const call = calls.find((candidate) => candidate.tool_call_id === id);
    const notes = [calls.length === 1 ? extra : {}, call?.extra, result.extra].map(fieldsOf);
    transcript.result(idOf(id), resultOf(result, notes));
  };
  for (const result of results) if (result.source_call_id) end(result.source_call_id, result);
  // Results that name no call belong to the step's calls in order, or to all of them.
  const unnamed = results.filter((result) => !result.source_call_id);
  calls.forEach((call, index) => {
    const result = unnamed[index] ?? unnamed.at(-1);
    if (result) end(call.tool_call_id, result);
  });
}

/** ATIF has no field for a call's status, so each writer puts it in some `extra`. */
function resultOf({ content }: Fields, notes: Fields[]): Result {
  return {
    content: outputOf(content),
    isError: notes.some((note) => saysFailed(note) || note.tool_result_is_error === true),
    exitCode: notes.map((note) => numberOf(note.exit_code)).find((code) => code !== undefined),
  };
}

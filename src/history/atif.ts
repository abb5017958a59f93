// Writes a trial as ATIF, Harbor's Agent Trajectory Interchange Format.
import { currentGrade, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import { outcomeOf } from "../evidence/outcome";
import type { Metrics } from "../evidence/report";
import { trajectoryPath, type Store } from "../store/store";
import type { TraceEvent } from "../trace/events";
import { isFields } from "../trace/fields";
import { openSession } from "./session-file";

interface Step {
  source: "system" | "user" | "agent";
  timestamp?: string;
  message: string;
  reasoning_content?: string;
  tool_calls?: { tool_call_id: string; function_name: string; arguments: object }[];
  observation?: { results: { source_call_id: string; content: string }[] };
  extra?: object;
}

export async function atifOf(
  store: Store,
  comparison: Comparison,
  attempt: Attempt,
): Promise<object> {
  const { experimentId, definition, agent } = comparison;
  const { laneId, trial, report, result } = attempt;
  const lane = freshLanes(definition).find(({ id }) => id === laneId);
  const steps = await stepsOf((await openSession(trajectoryPath(store, attempt))).events());
  if (!steps.some(({ source }) => source === "user")) {
    steps.unshift({ source: "user", message: definition.request });
  }
  return {
    schema_version: "ATIF-v1.7",
    session_id: report?.sessionId ?? attempt.runId,
    agent: {
      name: agent?.name ?? "unknown",
      version: agent?.version ?? "unknown",
      model_name: report?.settings.find(({ id }) => id === "model")?.observed ?? lane?.model,
    },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: { ...totalsOf(report?.metrics ?? {}), total_steps: steps.length },
    extra: {
      experiment_id: experimentId,
      lane_id: laneId,
      trial,
      checkpoint_digest: definition.checkpoint.digest,
      commit: result?.base,
      result_commit: result?.commit,
      outcome: outcomeOf(comparison, attempt),
      grade: currentGrade(comparison, attempt.grades),
    },
  };
}

/** Each call gets a step of its own, since a step's `extra` is where its status can go. */
export async function stepsOf(events: AsyncIterable<TraceEvent>): Promise<Step[]> {
  const steps: Step[] = [];
  const callSteps = new Map<string, Step>();
  /** The step that goes on, if the last one is from this source and has made no call yet. */
  const stepFor = (source: Step["source"], at?: number) => {
    const last = steps.at(-1);
    if (last?.source === source && source !== "user" && !last.tool_calls) return last;
    const step: Step = { source, timestamp: dateOf(at), message: "" };
    steps.push(step);
    return step;
  };
  for await (const event of events) {
    if (event.type === "user-message") stepFor("user", event.at).message = event.text;
    else if (event.type === "agent-message") {
      const step = stepFor(event.channel === "notice" ? "system" : "agent", event.at);
      if (event.channel === "thought")
        step.reasoning_content = (step.reasoning_content ?? "") + event.text;
      else step.message += event.text;
      if (event.channel === "notice") step.extra = { notice: true };
    } else if (event.type === "tool-call-result") {
      const step = callSteps.get(event.toolCallId);
      if (step) Object.assign(step, resultOf(step, event));
    } else if (event.type !== "protocol-frame") {
      const { type, at, toolCallId: id, input, ...call } = event;
      const step = (type === "tool-call-updated" && callSteps.get(id)) || stepFor("agent", at);
      const given = isFields(input) ? input : input === undefined ? {} : { input };
      callSteps.set(id, step);
      step.tool_calls = [{ tool_call_id: id, function_name: call.toolName, arguments: given }];
      step.extra = { status: "unfinished", ...step.extra, call };
    }
  }
  return steps;
}

function resultOf(
  step: Step,
  { toolCallId, content, isError, exitCode, at }: Extract<TraceEvent, { type: "tool-call-result" }>,
): Partial<Step> {
  const status = isError || exitCode ? "failed" : "completed";
  return {
    observation: { results: [{ source_call_id: toolCallId, content }] },
    extra: { ...step.extra, status, exit_code: exitCode, ended_at: dateOf(at) },
  };
}

/** ATIF counts cached tokens among the prompt's. */
function totalsOf({ inputTokens, cachedTokens, outputTokens, costUsd }: Metrics) {
  return {
    total_prompt_tokens: inputTokens === undefined ? undefined : inputTokens + (cachedTokens ?? 0),
    total_cached_tokens: cachedTokens,
    total_completion_tokens: outputTokens,
    total_cost_usd: costUsd,
  };
}

function dateOf(time: number | undefined): string | undefined {
  return time === undefined ? undefined : new Date(time).toISOString();
}

// Tells why a session ended. What went wrong around the model must never count as its failure.
import { RequestError } from "@agentclientprotocol/sdk";
import type { Ending } from "../evidence/report";
import { messageOf } from "../platform/errors";
import { fieldsOf, stringOf } from "../trace/fields";
import { AgentFault } from "./connection";

/** What the turn's updates and permissions add to its answer. */
export interface Circumstances {
  /** The provider's failure, in the agent's words, if the turn ended in one. */
  failure?: string;
  /** What a person rejected, if the model did nothing after that. */
  rejected?: string;
}

const AUTHENTICATION_REQUIRED = -32000;

/** Agents pass a provider's errors on as prose. The first match counts. */
const CAUSES: [Ending["reason"], RegExp][] = [
  ["rate-limit", /\b429\b|rate.?limit|too many requests|quota|usage.?limit|resource.exhausted/i],
  [
    "sign-in",
    /\b40[13]\b|unauthori[sz]ed|authenticat|api.?key|not (logged|signed) in|missing environment variable/i,
  ],
  ["not-acknowledged", /model.?not.?found/i],
  ["token-limit", /context.?(window|length).?exceeded|prompt is too long|maximum context length/i],
];

export function endingOfAnswer(stopReason: string, { failure, rejected }: Circumstances): Ending {
  if (failure !== undefined) return endingOfFailure(failure);
  if (rejected !== undefined && ["end_turn", "cancelled"].includes(stopReason)) {
    return { reason: "permission-rejected", detail: `The turn ended on rejecting: ${rejected}` };
  }
  switch (stopReason) {
    case "end_turn":
      return { reason: "completed" };
    case "max_tokens":
      return { reason: "token-limit" };
    case "max_turn_requests":
      return { reason: "turn-limit" };
    case "refusal":
      return { reason: "refusal" };
    default:
      return { reason: "crash", detail: `The agent ended its turn by itself, as "${stopReason}".` };
  }
}

export function endingOfError(error: unknown): Ending {
  if (error instanceof AgentFault) return { reason: "crash", detail: error.message };
  if (!(error instanceof RequestError)) return { reason: "host-error", detail: messageOf(error) };
  const more = stringOf(fieldsOf(error.data).details);
  const detail = more ? `${error.message}: ${more}` : error.message;
  if (error.code === AUTHENTICATION_REQUIRED) return { reason: "sign-in", detail };
  // Some agents use the HTTP status as the code, and some name the cause only in the data.
  return { reason: causeIn(JSON.stringify([error.code, error.message, error.data])), detail };
}

export function endingOfFailure(text: string): Ending {
  return {
    reason: causeIn(text),
    detail: text.trim() || "The agent reported that its turn failed.",
  };
}

export function isSignInError(error: unknown): boolean {
  return endingOfError(error).reason === "sign-in";
}

function causeIn(text: string): Ending["reason"] {
  return CAUSES.find(([, pattern]) => pattern.test(text))?.[0] ?? "provider-error";
}

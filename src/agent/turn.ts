// The one prompt of a trial, with the permission requests and the time limit that belong to it.
import {
  methods,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import type { Ending } from "../evidence/report";
import { within } from "../platform/process/within";
import { startClock, type Clock } from "./clock";
import type { Connection } from "./connection";
import { endingOfAnswer, endingOfError, endingOfFailure } from "./endings";
import { questionOf } from "./permissions";
import type { Quirks } from "./quirks/quirks";
import { PromptAnswer } from "./responses";
import type { SessionRequest } from "./session";
import type { Stopper } from "./stopper";
import type { Transcript } from "./transcript";

export interface Turn {
  play: (agent: Connection, sessionId: string) => Promise<TurnResult>;
  permit: (asked: RequestPermissionRequest, quirks: Quirks) => Promise<RequestPermissionResponse>;
}

export interface TurnResult {
  ending: Ending;
  answer?: PromptAnswer;
  durationMs: number;
}

/** The time an agent has to wind down after `session/cancel`, and to say what it spent. */
const CANCEL_GRACE_MS = 2000;

export function turnOf(request: SessionRequest, stopper: Stopper, transcript: Transcript): Turn {
  const { turn } = transcript;
  let clock: Clock | undefined;
  let questions = 0;
  let rejection: { subject: string; atStep: number } | undefined;

  const runOutOfTime = () => {
    // Time that went on retrying a provider is not the model's to answer for.
    stopper.stop(turn.trouble ? endingOfFailure(turn.trouble.text ?? "") : { reason: "timeout" });
  };
  const endingOf = ({ stopReason }: PromptAnswer) =>
    endingOfAnswer(stopReason, {
      failure: turn.trouble?.isFinal ? (turn.trouble.text ?? "") : undefined,
      rejected: rejection?.atStep === turn.steps ? rejection.subject : undefined,
    });

  async function play(agent: Connection, sessionId: string): Promise<TurnResult> {
    transcript.prompt(request.prompt);
    clock = startClock(request.timeoutMs, runOutOfTime);
    const params = { sessionId, prompt: [{ type: "text", text: request.prompt }] };
    const outcome = agent.ask(methods.agent.session.prompt, params, PromptAnswer).then(
      (answer) => ({ answer, ending: endingOf(answer) }),
      (error: unknown) => ({ answer: undefined, ending: endingOfError(error) }),
    );
    await within(outcome, undefined, stopper.signal);
    clock.stop();
    const durationMs = Math.round(clock.elapsedMs());
    const cause = stopper.cause();
    if (!cause) return { ...(await outcome), durationMs };

    // An agent that is already gone needs no telling.
    await Promise.allSettled([agent.notify(methods.agent.session.cancel, { sessionId })]);
    const late = await within(outcome, CANCEL_GRACE_MS);
    return { ending: cause, answer: late?.answer, durationMs };
  }

  async function choose(asked: RequestPermissionRequest, quirks: Quirks) {
    transcript.flush();
    const requestId = `permission-${++questions}`;
    const known = transcript.calls.find(asked.toolCall.toolCallId);
    if (!known) transcript.calls.expect(asked.toolCall);
    const { request: question, automatic } = await questionOf(asked, known, request, quirks);
    if (stopper.cause()) return undefined;
    const deciding = request.decide({ requestId, ...question }, automatic);
    const waiting = within(deciding, undefined, stopper.signal);
    const decision = await (automatic || !clock ? waiting : clock.pausedDuring(waiting));

    const option = asked.options.find(({ optionId }) => optionId === decision?.optionId);
    const subject = question.subject ?? question.title;
    if (!option) stopper.stop({ reason: "permission-unanswered", detail: `Asked for: ${subject}` });
    if (option?.kind.startsWith("reject")) rejection = { subject, atStep: turn.steps };
    return option?.optionId;
  }

  async function permit(
    asked: RequestPermissionRequest,
    quirks: Quirks,
  ): Promise<RequestPermissionResponse> {
    try {
      const optionId = await choose(asked, quirks);
      if (optionId !== undefined) return { outcome: { outcome: "selected", optionId } };
    } catch (error) {
      stopper.stop(endingOfError(error));
    }
    return { outcome: { outcome: "cancelled" } };
  }

  return { play, permit };
}

// How a front steers long work: it cancels, hears of progress and answers permission requests.
import type {
  PermissionDecision,
  PermissionOption,
  PermissionRequest,
} from "../evidence/permissions";

export interface Control {
  signal: AbortSignal;
  desk: PermissionDesk;
  onProgress: (text: string) => void;
}

export interface Question {
  experimentId: string;
  runId: string;
  /** The trial in a person's words, such as "candidate, trial 2". */
  asker: string;
  request: PermissionRequest;
}

export interface Answer {
  runId: string;
  requestId: string;
  optionId: string;
  /** Also answers the identical request in every other trial of the comparison, now or later. */
  everywhere: boolean;
}

export interface PermissionDesk {
  /** Waits for an answer. The request is left unanswered when `signal` aborts. */
  ask(question: Question, signal: AbortSignal): Promise<PermissionDecision>;
  /** Does nothing unless that request is pending and offers that option. */
  answer(answer: Answer): void;
}

/** `onQuestion` hears of each request that needs a person; its signal aborts once that is settled. */
export function permissionDesk(
  onQuestion?: (question: Question, settled: AbortSignal) => void,
): PermissionDesk {
  const pending = new Map<Question, (decision: PermissionDecision) => void>();
  const standing = new Map<string, PermissionOption>();
  const keyOf = ({ experimentId, request }: Question) => `${experimentId} ${request.key}`;
  const repeated = (question: Question): PermissionDecision | undefined => {
    const chosen = standing.get(keyOf(question));
    const option = chosen && onceOnly(chosen, question.request.options);
    return option && { optionId: option.optionId, by: "repeat" };
  };

  return {
    ask: (question, signal) =>
      new Promise((resolve) => {
        const known = signal.aborted ? ({ by: "nobody" } as const) : repeated(question);
        if (known) {
          resolve(known);
          return;
        }
        const settled = new AbortController();
        const settle = (decision: PermissionDecision) => {
          pending.delete(question);
          settled.abort();
          resolve(decision);
        };
        pending.set(question, settle);
        signal.addEventListener("abort", () => settle({ by: "nobody" }), {
          signal: settled.signal,
        });
        onQuestion?.(question, settled.signal);
      }),

    answer({ runId, requestId, optionId, everywhere }) {
      const question = [...pending.keys()].find(
        (asked) => asked.runId === runId && asked.request.requestId === requestId,
      );
      const option = question?.request.options.find((offered) => offered.optionId === optionId);
      if (!question || !option) return;
      pending.get(question)?.({ optionId, by: "person" });
      if (everywhere) standing.set(keyOf(question), option);
      for (const [other, settle] of pending) {
        const decision = repeated(other);
        if (decision) settle(decision);
      }
    },
  };
}

/** A repeated answer never picks an "always" option, which some agents store beyond the trial. */
function onceOnly(
  chosen: PermissionOption,
  offered: PermissionOption[],
): PermissionOption | undefined {
  const kind = chosen.kind.startsWith("allow") ? "allow_once" : "reject_once";
  const fitting = offered.filter((option) => option.kind === kind);
  return fitting.find(({ optionId }) => optionId === chosen.optionId) ?? fitting[0];
}

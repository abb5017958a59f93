// What a trial's session with its agent showed: settings, usage, permissions and frames.
import type { Attempt } from "../../../src/evidence/comparison";
import type { FreshLane } from "../../../src/evidence/definition";
import type { PermissionDecision } from "../../../src/evidence/permissions";
import { countOf, dollars } from "../../../src/evidence/phrases";
import type { AgentReport, Setting } from "../../../src/evidence/report";
import type { FrameFacts, Trace } from "../../../src/trace/trace";
import { Notice } from "../../controls";
import { duration } from "../measures";
import { code, stacked, type Fact } from "../parts";
import { CallLabel } from "../trace/call-parts";

const OUTSIDE_CALLS_SHOWN = 10;

const BASIS_WORDS: Record<Setting["basis"], string> = {
  "read-back": "read back",
  accepted: "accepted, but not read back",
  default: "the agent's default",
  refused: "not acknowledged",
};

const DECIDER_WORDS: Record<PermissionDecision["by"], string> = {
  policy: "by the policy",
  person: "by a person",
  repeat: "as for an identical request",
  nobody: "never answered",
};

export function sessionFacts({ report, permissions }: Attempt, trace: Trace): Fact[] {
  const outside = trace.calls.filter((call) => call.outside);
  const sessionIds = report?.sessionId ? [report.sessionId] : trace.frames.sessionIds;
  return [
    ["Usage", report && usageOf(report)],
    [
      "Calls outside the trial",
      outside.length > 0 && (
        <>
          <Notice kind="warning">{countOf(outside.length, "call")} named a path outside it.</Notice>
          {stacked(outside.slice(0, OUTSIDE_CALLS_SHOWN).map((call) => <CallLabel call={call} />))}
        </>
      ),
    ],
    [
      "Permissions",
      permissions.length > 0 && (
        <div class="bounded" tabIndex={0}>
          {stacked(permissions.map(decisionOf))}
        </div>
      ),
    ],
    ["Limits enforced", report && stacked(report.enforced)],
    ["ACP session", stacked(sessionIds.map(code))],
    ["ACP stop reason", code(report?.stopReason)],
    ["ACP frames", trace.frames.methods.length > 0 && <Frames {...trace.frames} />],
    [
      "Agent's stderr",
      report?.stderr && (
        <details>
          <summary>The end of it</summary>
          <pre class="bounded" tabIndex={0}>
            {report.stderr}
          </pre>
        </details>
      ),
    ],
  ];
}

/** Until the agent has reported, there is only what was requested. */
export function settingsOf({ model, options }: FreshLane, report?: AgentReport) {
  const requested = Object.entries({ model, ...options }).map(([id, value]) => ({
    id,
    requested: value,
  }));
  const settings: Partial<Setting>[] = report?.settings.length ? report.settings : requested;
  return stacked(
    settings.map(({ id, requested, observed, basis }) => {
      const facts = (
        <>
          <b>{id}</b>: requested {code(requested) ?? "nothing"}
          {observed && <>, observed {code(observed)}</>}
          {basis && <span class="muted"> ({BASIS_WORDS[basis]})</span>}
        </>
      );
      return basis === "refused" ? <Notice kind="warning">{facts}</Notice> : facts;
    }),
  );
}

function usageOf({ durationMs, metrics }: AgentReport) {
  const { calls, totalTokens, costUsd, costSource } = metrics;
  const amount = (count: number | undefined, words: string) =>
    count !== undefined && `${count.toLocaleString("en")} ${words}`;
  const joined = (...parts: (string | false)[]) => parts.filter(Boolean).join(" · ");
  const source = costSource === "computed" ? "computed from tokens and your prices" : "as reported";
  return stacked([
    joined(
      durationMs !== undefined && duration(durationMs),
      calls !== undefined && countOf(calls, "call"),
    ),
    joined(
      amount(totalTokens, "tokens"),
      amount(metrics.inputTokens, "in"),
      amount(metrics.cachedTokens, "cached"),
      amount(metrics.outputTokens, "out"),
    ),
    costUsd === undefined ? (
      <span class="muted">No cost was recorded.</span>
    ) : (
      `${dollars(costUsd)}, ${source}`
    ),
  ]);
}

function decisionOf({ request, decision }: Attempt["permissions"][number]) {
  const answer = request.options.find(({ optionId }) => optionId === decision?.optionId);
  return (
    <>
      {code(request.subject) ?? request.title}: {answer && <b>{answer.name} </b>}
      <span class="muted">{decision ? DECIDER_WORDS[decision.by] : "waiting"}</span>
    </>
  );
}

function Frames({ sent, received, methods }: FrameFacts) {
  return (
    <details>
      <summary>
        {sent} sent, {received} received
      </summary>
      {stacked(
        methods.map(({ method, count }) => (
          <>
            {code(method)} × {count}
          </>
        )),
      )}
    </details>
  );
}

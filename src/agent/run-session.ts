// One trial's session: an agent process of its own, the lane's settings, one prompt, and a report.
import { isUnjudged } from "../evidence/outcome";
import type { AgentReport, Ending } from "../evidence/report";
import { boundedOutput, type Output } from "../platform/process/output";
import { unlessAborted } from "../platform/process/within";
import { connect, openSession, startupLimitMs, type Connection } from "./connection";
import { endingOfError } from "./endings";
import { sessionOptions, type SessionOptions } from "./options";
import type { Quirks } from "./quirks/quirks";
import { redactValue } from "./redaction";
import type { SessionRequest } from "./session";
import { applySettings, confirmModel, type Applied } from "./settings";
import { stopperOf, type Stopper } from "./stopper";
import { transcriptOf, type Transcript } from "./transcript";
import { turnOf, type Turn, type TurnResult } from "./turn";
import { usageMetrics } from "./usage";

/** How far the session got. */
interface Progress {
  agent?: Connection;
  sessionId?: string;
  options?: SessionOptions;
  applied?: Applied;
  result?: TurnResult;
}

interface Session {
  request: SessionRequest;
  stopper: Stopper;
  transcript: Transcript;
  turn: Turn;
  log: Output;
}

const STDERR_BYTES = 16 * 1024;

/** Never rejects, and leaves nothing running. */
export async function runSession(request: SessionRequest): Promise<AgentReport> {
  const stopper = stopperOf(request);
  const transcript = transcriptOf(request, stopper.emit);
  const turn = turnOf(request, stopper, transcript);
  const log = boundedOutput(request.redact, STDERR_BYTES);
  const session = { request, stopper, transcript, turn, log };
  const progress: Progress = {};

  let ending = await converse(session, progress).catch(
    (error: unknown) => stopper.cause() ?? endingOfError(error),
  );
  // This also settles any permission request that is still open.
  stopper.stop(ending);
  await progress.agent?.end().catch((error: unknown) => (ending = endingOfError(error)));
  transcript.flush();
  return redactValue(reportOf(session, progress, ending), request.redact);
}

async function converse(session: Session, progress: Progress): Promise<Ending> {
  const { stopper, turn } = session;
  const { agent, sessionId, options, applied } = await prepare(session, progress);
  if (applied.refusal) return { reason: "not-acknowledged", detail: applied.refusal };
  stopper.signal.throwIfAborted();

  progress.result = await turn.play(agent, sessionId);
  const { ending, answer } = progress.result;
  progress.applied = confirmModel(applied, options, answer, agent.quirks);
  const { refusal } = progress.applied;
  return refusal && !isUnjudged(ending) ? { reason: "not-acknowledged", detail: refusal } : ending;
}

/** Everything before the prompt. An agent that hangs here has not had its chance, so it is not judged. */
async function prepare({ request, stopper, transcript, turn, log }: Session, progress: Progress) {
  const limitMs = startupLimitMs(request.timeoutMs);
  const detail = `The agent did not open a session within ${limitMs / 1000} seconds.`;
  const timer = setTimeout(() => stopper.stop({ reason: "crash", detail }), limitMs);
  const { signal } = stopper;
  const quirks = () => progress.agent?.quirks ?? {};
  try {
    signal.throwIfAborted();
    const agent = await connect({
      ...request,
      signal,
      log,
      onFrame: transcript.frame,
      onUpdate(update) {
        progress.options?.follow(update);
        // After a cancel, agents close their open calls as completed, as failed or not at all.
        const isAftermath = signal.aborted && update.sessionUpdate === "tool_call_update";
        if (!isAftermath) transcript.update(update, quirks());
      },
      onPermission: (asked) => turn.permit(asked, quirks()),
    });
    progress.agent = agent;
    const opened = await unlessAborted(openSession(agent, request.root), signal);
    const options = sessionOptions(agent, opened);
    progress.sessionId = opened.sessionId;
    progress.options = options;
    progress.applied = await unlessAborted(applySettings(options, request, agent.quirks), signal);
    return { agent, sessionId: opened.sessionId, options, applied: progress.applied };
  } finally {
    clearTimeout(timer);
  }
}

function reportOf(session: Session, progress: Progress, ending: Ending): AgentReport {
  const { request, transcript, log } = session;
  const { agent, sessionId, applied, result } = progress;
  const settings = applied?.settings ?? [];
  const report = { ending, sessionId, settings, stderr: log.text() || undefined };
  if (!agent || !result) return { ...report, metrics: {}, enforced: [] };

  const valueOf = (id: string) => {
    const setting = settings.find((candidate) => candidate.id === id);
    return setting?.observed ?? setting?.requested;
  };
  const calls = transcript.calls.allFacts();
  const spending = {
    answer: result.answer,
    cost: transcript.turn.cost,
    model: valueOf("model"),
    calls: calls.length,
    delegated: calls.some(({ operation }) => operation === "delegate"),
  };
  return {
    ...report,
    stopReason: result.answer?.stopReason,
    durationMs: result.durationMs,
    metrics: {
      calls: calls.length,
      outsideCalls: calls.filter(({ outside }) => outside).length,
      ...usageMetrics(spending, request.prices, agent.quirks),
    },
    enforced: enforcedLimits(request, valueOf("mode"), agent.quirks),
  };
}

/** ACP has no limit on turns or on the network, so neither is ever claimed. */
function enforcedLimits(request: SessionRequest, mode: string | undefined, quirks: Quirks) {
  const { timeoutMs, permissions, toolPolicy } = request;
  const limits = [`time limit of ${timeoutMs / 1000} s`];
  if (permissions !== "all" && mode && quirks.modes?.[permissions].includes(mode)) {
    const caveat = quirks.askingCaveat ? ` (the agent ${quirks.askingCaveat})` : "";
    limits.push(`permission policy "${permissions}"${caveat}`);
  }
  if (toolPolicy) limits.push(`tools of ${toolPolicy.profile}, as arguments to the agent`);
  return limits;
}

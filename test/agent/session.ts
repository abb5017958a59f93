import { redactorFor } from "../../src/agent/redaction";
import { runSession } from "../../src/agent/run-session";
import type { AgentLaunch, SessionRequest } from "../../src/agent/session";
import type { PermissionRequest } from "../../src/evidence/permissions";
import type { TraceEvent } from "../../src/trace/events";
import { traceFold } from "../../src/trace/trace";
import { folderWith } from "../support/repository";

/** Runs a session to its end. `asked` holds what was put to a person, who by default allows it. */
export async function sessionWith(launch: AgentLaunch, given: Partial<SessionRequest> = {}) {
  const events: TraceEvent[] = [];
  const asked: PermissionRequest[] = [];
  const { root = folderWith(), env = process.env, decide = choosing("allow_once") } = given;
  const report = await runSession({
    launch,
    temp: folderWith(),
    prompt: "Make sum add.",
    options: {},
    permissions: "all",
    allowedCommands: [],
    timeoutMs: 100_000,
    prices: {},
    redact: redactorFor({ ...env, ...launch.env }),
    signal: new AbortController().signal,
    ...given,
    root,
    env,
    onEvent(event) {
      events.push(event);
      given.onEvent?.(event);
    },
    async decide(request, automatic) {
      if (automatic) return { optionId: automatic, by: "policy" };
      asked.push(request);
      return decide(request);
    },
  });
  return { report, events, asked, root, ...traceOf(events) };
}

/** A person who always picks the option of this kind. */
export function choosing(kind: string): SessionRequest["decide"] {
  return async ({ options }) => ({
    optionId: options.find((option) => option.kind === kind)?.optionId,
    by: "person",
  });
}

export function traceOf(events: TraceEvent[]) {
  const fold = traceFold();
  events.forEach((event) => fold.add(event));
  fold.close();
  return fold.trace;
}

// A trial's session with the agent, with everything that happens in it written down at once.
import { runSession } from "../agent/run-session";
import type { Attempt } from "../evidence/comparison";
import type { FreshLane } from "../evidence/definition";
import type { PermissionDecision, PermissionRequest } from "../evidence/permissions";
import type { AgentReport } from "../evidence/report";
import { messageOf } from "../platform/errors";
import { openAppender } from "../store/appender";
import { trajectoryPath } from "../store/store";
import { toolPolicyOf } from "./agent";
import { harnessOf } from "./experiment";
import type { Station } from "./lab";
import type { Sitting } from "./sitting";

export async function converse(
  { project, experiment, journal, lab, launch, prices, control }: Sitting,
  lane: FreshLane,
  attempt: Attempt,
  { workspace, env }: Station,
): Promise<AgentReport> {
  const { experimentId, definition, agent } = journal.comparison;
  const { laneId, runId } = attempt;
  const { preamble } = harnessOf(experiment, lane.harnessId);
  const trajectory = openAppender(trajectoryPath(project.store, attempt));
  const ended = new AbortController();
  const signal = AbortSignal.any([control.signal, ended.signal]);
  let writeError: unknown;

  /** Evidence that cannot be written, as on a full disk, ends the session. */
  const record = (write: () => void) => {
    if (ended.signal.aborted) return;
    try {
      write();
    } catch (error) {
      writeError = error;
      ended.abort();
    }
  };
  const decide = async (request: PermissionRequest, automatic?: string) => {
    const { requestId } = request;
    const asker = `${laneId}, trial ${attempt.trial}`;
    record(() => journal.append({ type: "permission-requested", laneId, runId, request }));
    const decision: PermissionDecision =
      automatic === undefined
        ? await control.desk.ask({ experimentId, runId, asker, request }, signal)
        : { optionId: automatic, by: "policy" };
    record(() =>
      journal.append({ type: "permission-answered", laneId, runId, requestId, decision }),
    );
    return decision;
  };

  const report = await runSession({
    launch,
    agentName: agent?.name,
    root: workspace.root,
    temp: workspace.temp,
    env,
    prompt: [preamble, definition.request].filter(Boolean).join("\n\n"),
    model: lane.model,
    options: lane.options,
    toolPolicy: toolPolicyOf(experiment.manifest, lane.profile),
    permissions: definition.permissions,
    allowedCommands: definition.grader?.commands ?? [],
    timeoutMs: definition.timeoutMs,
    prices,
    redact: lab.redact,
    signal,
    onEvent: (event) => record(() => trajectory.append({ ...event, experimentId, laneId, runId })),
    decide,
  });
  ended.abort();
  trajectory.close();
  if (!writeError) return report;
  return { ...report, ending: { reason: "host-error", detail: messageOf(writeError) } };
}

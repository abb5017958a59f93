// Any two session files in the Trace view, with no agent and no comparison.
import { useMemo } from "preact/hooks";
import { countOf } from "../../src/evidence/phrases";
import type { SessionSummary } from "../../src/protocol/workbench";
import { Labelled, RunName } from "./parts";
import type { TracedRun } from "./runs";
import { TraceView } from "./trace/trace-view";

export function SessionsPage({ sessions }: { sessions: [SessionSummary, SessionSummary] }) {
  const runs = useMemo(() => {
    const [left, right] = [runOf(sessions[0]), runOf(sessions[1])];
    return { all: [left, right], left, right };
  }, [sessions]);
  return (
    <div class="workbench">
      <main>
        <section class="roles" aria-label="Sessions">
          <div class="cards">
            {sessions.map((session) => (
              <div key={session.traceId} class="card" data-side="left">
                <div class="card-head">
                  <RunName run={runOf(session)} full />
                </div>
                <p class="muted">{countOf(session.skippedLines, "line")} skipped</p>
              </div>
            ))}
          </div>
          <p class="comparability">
            <Labelled look={{ icon: "eye", tone: "info" }}>
              <b>Observational</b>{" "}
              <span class="muted">
                Nothing shows that these sessions share a start or a request.
              </span>
            </Labelled>
          </p>
        </section>
        <div id="view">
          <TraceView runs={runs} />
        </div>
      </main>
    </div>
  );
}

function runOf({ traceId, label }: SessionSummary): TracedRun {
  return { id: traceId, traceId, role: traceId, label };
}

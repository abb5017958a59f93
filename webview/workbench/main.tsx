// The Workbench's page. The host says what it shows: a comparison, two sessions or a frozen result.
import { render } from "preact";
import { useCallback, useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import type { Comparison } from "../../src/evidence/comparison";
import type { ToWorkbench, TrialFocus } from "../../src/protocol/workbench";
import { Notice } from "../controls";
import { ComparisonPage } from "./comparison-page";
import { host } from "./host";
import { ResultsPage } from "./results-page";
import { SessionsPage } from "./sessions-page";
import { receiveTraceMessage } from "./traces";
import { FIRST_VIEW, ViewContext, type ChangeView, type View } from "./view";
import "./workbench.css";

type Subject =
  | { type: "comparison"; comparison: Comparison }
  | Extract<ToWorkbench, { type: "sessions" | "results" | "failure" }>;

function Workbench() {
  const [tabId, setTabId] = useState<string>();
  const [subject, setSubject] = useState<Subject>();
  const [runsHere, setRunsHere] = useState(false);
  const [focus, setFocus] = useState<TrialFocus>();
  const [view, setView] = useState({ ...FIRST_VIEW, ...host.savedState()?.view });
  const change = useCallback<ChangeView>((part) => setView((last) => ({ ...last, ...part })), []);
  const context = useMemo((): [View, ChangeView] => [view, change], [view]);
  const crash: unknown = useErrorBoundary((error) => console.error(error))[0];

  host.useMessages((message) => {
    if (message.type === "identity") setTabId(message.tabId);
    else if (message.type === "ownership") setRunsHere(message.runsHere);
    else if (message.type === "focus") setFocus(message.focus);
    else if (message.type === "trace" || message.type === "call") receiveTraceMessage(message);
    else if (message.type !== "comparison") setSubject(message);
    else setSubject((last) => ({ type: "comparison", comparison: merged(last, message) }));
  });
  useEffect(() => {
    if (tabId) host.saveState({ tabId, view });
  }, [tabId, view]);

  if (crash instanceof Error) return <Failure message={crash.message} />;
  return (
    <ViewContext.Provider value={context}>
      {subject?.type === "comparison" && (
        <ComparisonPage comparison={subject.comparison} runsHere={runsHere} focus={focus} />
      )}
      {subject?.type === "sessions" && <SessionsPage sessions={subject.sessions} />}
      {subject?.type === "results" && <ResultsPage {...subject} />}
      {subject?.type === "failure" && <Failure message={subject.message} />}
    </ViewContext.Provider>
  );
}

function merged(
  last: Subject | undefined,
  { head, changed }: Extract<ToWorkbench, { type: "comparison" }>,
): Comparison {
  const known = last?.type === "comparison" ? last.comparison.attempts : [];
  const byRunId = new Map([...known, ...changed].map((attempt) => [attempt.runId, attempt]));
  return { ...head, attempts: [...byRunId.values()] };
}

function Failure({ message }: { message: string }) {
  return (
    <main class="sheet">
      <Notice kind="error">{message}</Notice>
    </main>
  );
}

render(<Workbench />, document.getElementById("root") ?? document.body);

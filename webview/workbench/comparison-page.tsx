// A comparison: what its runs share in the rail, and the focused pair in one of three views.
import { useEffect, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { compareSetOf } from "../../src/evidence/compare-set";
import type { Comparison } from "../../src/evidence/comparison";
import type { TrialFocus } from "../../src/protocol/workbench";
import { IconButton, Tabs } from "../controls";
import { EvidenceView } from "./evidence/evidence-view";
import { host } from "./host";
import { PermissionDock } from "./permission-dock";
import { Rail } from "./rail";
import { RoleCards } from "./role-cards";
import { Progress, RunControl } from "./run-control";
import { focusOn, runsOf } from "./runs";
import { SummaryView } from "./summary/summary-view";
import { TraceView } from "./trace/trace-view";
import { useView } from "./view";

const TABS = [
  { value: "summary", label: "Summary" },
  { value: "trace", label: "Trace" },
  { value: "evidence", label: "Evidence" },
] as const;

/** Narrower than this, as beside a diff, the rail would take room that the runs need. */
const WIDE = matchMedia("(min-width: 900px)");

interface ComparisonPageProps {
  comparison: Comparison;
  runsHere: boolean;
  focus?: TrialFocus;
}

export function ComparisonPage({ comparison, runsHere, focus }: ComparisonPageProps) {
  const [view, change] = useView();
  const set = useMemo(() => compareSetOf(comparison), [comparison]);
  const runs = useMemo(() => runsOf(comparison, view), [comparison, view.pair, view.trials]);
  const scene = useMemo(() => ({ comparison, set, runs }), [runs]);
  const [railOpen, setRailOpen] = useRail();

  useEffect(() => host.post({ type: "roles", laneIds: runs.roles }), [runs.roles.join()]);
  useLayoutEffect(() => {
    if (focus) change(focusOn(runs, view, focus.laneId, focus.trial));
  }, [focus]);

  return (
    <div class="workbench">
      <header class="title-bar">
        <IconButton
          icon={railOpen ? "layout-sidebar-left" : "layout-sidebar-left-off"}
          label={railOpen ? "Hide the request and checkpoint" : "Show the request and checkpoint"}
          onClick={() => setRailOpen(!railOpen)}
        />
        <Tabs
          label="Views"
          panelId="view"
          value={view.tab}
          choices={TABS}
          onChange={(tab) => change({ tab })}
        />
        <Progress scene={scene} />
        <RunControl comparison={comparison} runsHere={runsHere} />
      </header>
      {railOpen && <Rail scene={scene} />}
      <main>
        <RoleCards scene={scene} />
        <div key={view.tab} id="view" role="tabpanel" aria-label={view.tab} tabIndex={0}>
          {view.tab === "summary" && <SummaryView scene={scene} />}
          {view.tab === "trace" && <TraceView runs={runs} />}
          {view.tab === "evidence" && <EvidenceView scene={scene} />}
        </div>
        <PermissionDock runs={runs.all} canAnswer={runsHere} />
      </main>
    </div>
  );
}

function useRail() {
  const state = useState(WIDE.matches);
  useEffect(() => {
    const follow = () => state[1](WIDE.matches);
    WIDE.addEventListener("change", follow);
    return () => WIDE.removeEventListener("change", follow);
  }, []);
  return state;
}

// A card for each run. The cards choose the focused pair, and its two trials.
import { useMemo } from "preact/hooks";
import { comparabilityOf, type Comparability } from "../../src/evidence/comparability";
import { MISSING_WORDS } from "../../src/evidence/observed";
import { countOf } from "../../src/evidence/phrases";
import type { Look } from "../../src/protocol/looks";
import { Icon, IconButton, Segments } from "../controls";
import { Labelled, RunName, trialLook } from "./parts";
import { aggregateFor, focusOn, SIDES, type Run, type Scene } from "./runs";
import { useView } from "./view";
import "./role-cards.css";

const LEVEL_LOOKS: Record<Comparability["level"], Look> = {
  Controlled: { icon: "verified", tone: "good" },
  Partial: { icon: "unverified", tone: "warning" },
  Observational: { icon: "eye", tone: "info" },
  Incomparable: { icon: "circle-slash", tone: "bad" },
};

/** With more, only the chosen trial shows its number, so that all fit on a line. */
const NUMBERED_TRIALS = 10;

export function RoleCards({ scene }: { scene: Scene }) {
  const { comparison, runs } = scene;
  const { level, limit } = useMemo(
    () => comparabilityOf(comparison, runs.left.id, runs.right.id),
    [scene],
  );
  return (
    <section class="roles" aria-label="Runs">
      <div class="cards">
        {runs.all.map((run) => (
          <Card key={run.id} scene={scene} run={run} />
        ))}
      </div>
      <p class="comparability">
        <Labelled look={LEVEL_LOOKS[level]}>
          <b>{level}</b> <span class="muted">{limit}</span>
        </Labelled>
      </p>
    </section>
  );
}

function Card({ scene, run }: { scene: Scene; run: Run }) {
  const [view, change] = useView();
  const { runs } = scene;
  const { left, right } = runs;
  const side = SIDES.find((each) => runs[each] === run);
  const figure = tallyOf(scene, run) ?? gapsOf(scene, run);
  const leftWords = run.trial ? "Use as the Baseline" : "Put on the left";
  return (
    <div class="card" role="group" aria-label={run.role} data-side={side}>
      <div class="card-head">
        <button
          type="button"
          aria-pressed={side !== undefined}
          title={side ? undefined : `Show beside the ${left.role}`}
          onClick={() => change(focusOn(runs, view, run.id))}
        >
          <RunName run={run} full />
          {(!side || run.trial) && <span class="tally muted truncate">{figure}</span>}
        </button>
        <IconButton
          icon={side ? "arrow-swap" : "arrow-left"}
          label={side ? "Swap sides" : leftWords}
          onClick={() => change({ pair: side ? [right.id, left.id] : [run.id, right.id] })}
        />
      </div>
      {side && <TrialPicker scene={scene} run={run} />}
      {side && !run.trial && <p class="muted truncate">{figure}</p>}
    </div>
  );
}

function TrialPicker({ scene, run }: { scene: Scene; run: Run }) {
  const [{ trials }, change] = useView();
  if (!run.trial) return null;
  const choices = run.attempts.map((attempt, index) => {
    const value = index + 1;
    const { icon, tone, words } = trialLook(scene.comparison, attempt);
    const label = (
      <>
        <Icon name={icon} tone={tone} />
        {(run.attempts.length <= NUMBERED_TRIALS || run.trial === value) && value}
      </>
    );
    return { value, label, title: `Trial ${value}: ${words}` };
  });
  return (
    <Segments
      label={`${run.role}'s trial`}
      value={run.trial}
      choices={choices}
      onChange={(trial) => change({ trials: { ...trials, [run.id]: trial } })}
    />
  );
}

function tallyOf(scene: Scene, run: Run): string | undefined {
  const aggregate = aggregateFor(scene, run);
  if (run.lane.origin === "observed" || !aggregate) return undefined;
  const { passedTrials, judgedTrials } = aggregate;
  if (judgedTrials > 0) return `${passedTrials}/${judgedTrials} passed`;
  return countOf(run.attempts.length, "trial");
}

function gapsOf({ set }: Scene, run: Run): string {
  const [first, ...more] = set.observedLanes.find(({ laneId }) => laneId === run.id)?.missing ?? [];
  if (!first) return "recorded, and matches a fresh run";
  return MISSING_WORDS[first] + (more.length > 0 ? ` · ${countOf(more.length, "more gap")}` : "");
}

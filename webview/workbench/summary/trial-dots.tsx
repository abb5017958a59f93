// A dot for each trial, since a mean hides how widely trials of one run can fall.
import { costSourceOf } from "../../../src/evidence/aggregate";
import { CLASSIFICATION_WORDS, type Classification } from "../../../src/evidence/outcome";
import { listOf } from "../../../src/evidence/phrases";
import { isNotJudged, type TrialRow } from "../../../src/evidence/trials";
import { MEASURES, type Measure } from "../measures";
import { RunName, Section } from "../parts";
import { aggregateFor, freshRuns, type Scene } from "../runs";
import { along, Axis, PlotRow } from "./plot";

/** Neighbouring dots would hide each other on one line. */
const DOT_OFFSETS = ["0", "-7px", "7px"];

export function TrialDots({ scene }: { scene: Scene }) {
  const trials = scene.set.trials.filter((trial) => !isNotJudged(trial));
  const recorded = MEASURES.filter(({ of }) => trials.some((trial) => of(trial) !== undefined));
  if (recorded.length === 0) return null;
  const outcomes = [...new Set(trials.map(({ classification }) => classification))]
    .sort()
    .reverse();
  const legend = (
    <p class="legend muted" aria-hidden="true">
      {outcomes.map((outcome) => (
        <span key={outcome}>
          <i class="dot" data-outcome={outcome} /> {CLASSIFICATION_WORDS[outcome]}
        </span>
      ))}
      <span>
        <i class="mean" /> mean
      </span>
    </p>
  );
  return (
    <Section title="Per trial" actions={legend}>
      <div class="multiples">
        {recorded.map((measure) => (
          <DotPlot key={measure.title} scene={scene} measure={measure} trials={trials} />
        ))}
      </div>
    </Section>
  );
}

function DotPlot({
  scene,
  measure,
  trials,
}: {
  scene: Scene;
  measure: Measure;
  trials: TrialRow[];
}) {
  const { title, of, meanOf, format } = measure;
  const most = Math.max(...trials.map((trial) => of(trial) ?? 0));
  const left = (value: number) => along(most > 0 ? value / most : 0);
  const isComputed = title === "Cost" && costSourceOf(trials) === "computed";
  return (
    <figure class="plot">
      <figcaption>
        {title}
        {isComputed && <span class="muted">, computed from tokens and your prices</span>}
      </figcaption>
      {freshRuns(scene).map((run) => {
        const aggregate = aggregateFor(scene, run);
        const mean = aggregate && meanOf(aggregate);
        const dots = dotsOf(
          trials.filter(({ laneId }) => laneId === run.id),
          measure,
        );
        return (
          <PlotRow
            key={run.id}
            name={<RunName run={run} />}
            figure={mean === undefined ? <span class="muted">–</span> : <b>{format(mean)}</b>}
          >
            {mean !== undefined && <i class="mean" style={{ left: left(mean) }} />}
            {dots.map(({ value, classification, numbers }, place) => {
              const which = `${numbers.length > 1 ? "Trials" : "Trial"} ${listOf(numbers)}`;
              const label = `${which}: ${format(value)}, ${CLASSIFICATION_WORDS[classification]}`;
              const marginTop = DOT_OFFSETS[place % DOT_OFFSETS.length];
              return (
                <i
                  key={label}
                  role="img"
                  aria-label={label}
                  title={label}
                  style={{ left: left(value), marginTop }}
                >
                  <i class="dot" data-outcome={classification} />
                  {numbers.length > 1 && <small>{numbers.length}×</small>}
                </i>
              );
            })}
          </PlotRow>
        );
      })}
      <Axis ticks={["0", most > 0 ? format(most) : ""]} />
    </figure>
  );
}

/** Trials with the same figure and outcome share a dot, which then shows their number. */
function dotsOf(trials: TrialRow[], { of }: Measure) {
  const dots = new Map<
    string,
    { value: number; classification: Classification; numbers: string[] }
  >();
  for (const row of trials) {
    const { classification, trial } = row;
    const value = of(row);
    if (value === undefined) continue;
    const key = `${classification} ${value}`;
    const dot = dots.get(key) ?? { value, classification, numbers: [] };
    dots.set(key, dot);
    dot.numbers.push(String(trial));
  }
  return [...dots.values()].sort((a, b) => a.value - b.value);
}

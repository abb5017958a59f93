// Each run's pass rate, and each contrast's difference, with their intervals.
import type { Aggregate } from "../../../src/evidence/aggregate";
import type { ContrastResult } from "../../../src/evidence/compare-set";
import { dollars, percent, signed } from "../../../src/evidence/phrases";
import { recorded } from "../measures";
import { RunName, Section } from "../parts";
import { aggregateFor, freshRuns, shortNameOf, type Run, type Scene } from "../runs";
import { Axis, IntervalMark, PlotRow } from "./plot";

export function PassRates({ scene }: { scene: Scene }) {
  const rows = freshRuns(scene).flatMap((run) => {
    const aggregate = aggregateFor(scene, run);
    return aggregate ? { run, ...aggregate } : [];
  });
  if (rows.every(({ judgedTrials }) => judgedTrials === 0)) return null;
  const contrasts = scene.set.contrasts.filter(({ difference }) => difference);
  return (
    <Section title="Pass rate" note="each with its 95% interval">
      <div class="plot">
        {rows.map(({ run, passRate, passRateInterval: range }) => (
          <PlotRow
            key={run.id}
            name={<RunName run={run} />}
            figure={
              range && passRate !== undefined ? (
                <Figure value={percent(passRate)} range={[range.low, range.high].map(percent)} />
              ) : (
                <span class="muted">none judged</span>
              )
            }
          >
            {range && passRate !== undefined && <IntervalMark {...range} at={passRate} />}
          </PlotRow>
        ))}
        <Axis ticks={["0%", "50%", "100%"]} />
        {contrasts.length > 0 && (
          <p class="muted">
            Difference in {scene.set.policy.metric === "score" ? "score" : "pass rate"}, in points,
            as the verdict tests it
          </p>
        )}
        {contrasts.map((contrast) => (
          <Difference key={contrast.id} scene={scene} contrast={contrast} />
        ))}
        {contrasts.length > 0 && <Axis ticks={["−100", "0", "+100"]} />}
      </div>
      <div class="overflow">
        <Yields rows={rows} />
      </div>
    </Section>
  );
}

function Difference({ scene, contrast }: { scene: Scene; contrast: ContrastResult }) {
  const { difference, lanes, treatment } = contrast;
  if (!difference) return null;
  const { estimate, low, high } = difference;
  const share = (points: number) => (points + 100) / 200;
  const candidate = scene.runs.all.find(({ id }) => id === lanes[1]);
  const name = (
    <span class="run-name truncate" title={treatment}>
      {candidate && shortNameOf(candidate)}
    </span>
  );
  return (
    <PlotRow
      name={name}
      figure={<Figure value={signed(estimate)} range={[low, high].map(signed)} />}
    >
      <i class="zero" />
      <IntervalMark low={share(low)} at={share(estimate)} high={share(high)} />
    </PlotRow>
  );
}

function Figure({ value, range }: { value: string; range: string[] }) {
  return (
    <>
      <b>{value}</b> <span class="muted">{range.join(" to ")}</span>
    </>
  );
}

type Row = Aggregate & { run: Run };

/** What several attempts would yield, and what a pass costs. */
function Yields({ rows }: { rows: Row[] }) {
  const most = Math.max(...rows.map(({ passAtK }) => passAtK.length));
  const ks = [1, 3, 5, 10].filter((k) => k <= most);
  const hasCost = rows.some(({ totalCostUsd }) => totalCostUsd !== undefined);

  return (
    <table class="figures">
      <thead>
        <tr>
          <td />
          {ks.map((k) => (
            <th key={k} title={`The chance that at least one of ${k} passes`}>
              pass@{k}
            </th>
          ))}
          <th>Mean score</th>
          {hasCost && <th>Cost per pass</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ run, passAtK, meanScore, costPerPassedTrialUsd, costSource }) => (
          <tr key={run.id}>
            <th scope="row">
              <RunName run={run} />
            </th>
            {ks.map((k) => (
              <td key={k}>{recorded(passAtK[k - 1], percent)}</td>
            ))}
            <td>{recorded(meanScore, (score) => score.toFixed(0))}</td>
            {hasCost && (
              <td>
                {recorded(costPerPassedTrialUsd, dollars)}
                {costSource === "computed" && <span class="muted"> computed</span>}
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

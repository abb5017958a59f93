// Every check of every trial. A trial's outcome leads to its evidence.
import { currentGrade, type Attempt } from "../../../src/evidence/comparison";
import { Icon } from "../../controls";
import { RunName, Section, trialLook } from "../parts";
import { focusOn, freshRuns, nameOf, type Run, type Scene } from "../runs";
import { useView } from "../view";

export function ChecksGrid({ scene }: { scene: Scene }) {
  const runs = freshRuns(scene);
  const checks = scene.set.trials.flatMap(({ grade }) => grade?.checks ?? []);
  const checkNames = new Map(checks.map(({ id, command }) => [id, command ?? id]));
  const trials = Math.max(...runs.map(({ attempts }) => attempts.length));
  return (
    <Section title={scene.comparison.definition.grader ? "Checks by trial" : "Trials"}>
      <div class="overflow">
        <table class="checks-grid">
          <thead>
            <tr>
              <td />
              {Array.from({ length: trials }, (_, index) => (
                <th key={index} scope="col" class="muted">
                  {index + 1}
                </th>
              ))}
            </tr>
          </thead>
          {runs.map((run) => (
            <RunRows key={run.id} scene={scene} run={run} checkNames={checkNames} />
          ))}
        </table>
      </div>
    </Section>
  );
}

interface RunRowsProps {
  scene: Scene;
  run: Run;
  /** By id. */
  checkNames: Map<string, string>;
}

function RunRows({ scene, run, checkNames }: RunRowsProps) {
  const [view, change] = useView();
  const { comparison, runs } = scene;
  const checkCell = (checkId: string, attempt?: Attempt) => {
    const grade = attempt && currentGrade(comparison, attempt.grades);
    const check = grade?.checks.find(({ id }) => id === checkId);
    if (!check) return undefined;
    return check.passed ? (
      <Icon name="check" tone="good" label="passed" />
    ) : (
      <Icon name="close" tone="bad" label="failed" />
    );
  };
  return (
    <tbody>
      <tr>
        <th scope="row">
          <RunName run={run} />
        </th>
        {run.attempts.map((attempt, index) => {
          const { icon, tone, words } = trialLook(comparison, attempt);
          const label = `${nameOf(run, index + 1)}: ${words}. Show its evidence`;
          const show = () => change({ ...focusOn(runs, view, run.id, index + 1), tab: "evidence" });
          return (
            <td key={index}>
              <button
                type="button"
                class="icon-button"
                aria-label={label}
                title={label}
                onClick={show}
              >
                <Icon name={icon} tone={tone} />
              </button>
            </td>
          );
        })}
      </tr>
      {[...checkNames].map(([checkId, name]) => (
        <tr key={checkId}>
          <th scope="row">
            <code class="check-name truncate muted" title={name}>
              {name}
            </code>
          </th>
          {run.attempts.map((attempt, index) => (
            <td key={index}>{checkCell(checkId, attempt)}</td>
          ))}
        </tr>
      ))}
    </tbody>
  );
}

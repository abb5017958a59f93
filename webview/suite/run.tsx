// A suite run: the verdicts, and then the grid.
import { STATUS_WORDS } from "../../src/evidence/compare-set";
import { countOf } from "../../src/evidence/phrases";
import { absenceOf, canResume, type SuiteStanding } from "../../src/evidence/suite-standing";
import { STATUS_LOOKS } from "../../src/protocol/looks";
import type { RunView } from "../../src/protocol/suite";
import { Button, Icon, Notice } from "../controls";
import { Grid } from "./grid";
import { post } from "./host";

export function Run({ standing, isRunningHere }: RunView) {
  const { name, tasks, contrasts, warnings } = standing;
  const judged = tasks.reduce((sum, task) => sum + task.judgedTrials, 0);
  const planned = tasks.reduce((sum, task) => sum + task.plannedTrials, 0);
  const isRunning = isRunningHere || tasks.some(({ state }) => state === "running");
  const isComplete = tasks.every((task) => task.isComplete);
  const state = isRunning ? "Running" : isComplete ? "Finished" : "Stopped";
  const absence = absenceOf(standing);
  return (
    <>
      <header>
        <div>
          <h1>{name}</h1>
          <p class="muted" role="status">
            {state} · {countOf(tasks.length, "task")} · {judged} of {countOf(planned, "trial")}{" "}
            judged
          </p>
        </div>
        <div class="actions">
          {isRunningHere && (
            <Button secondary icon="debug-stop" onClick={() => post({ type: "cancel" })}>
              Cancel
            </Button>
          )}
          {!isRunning && canResume(standing) && (
            <Button icon="play" onClick={() => post({ type: "resume" })}>
              Resume
            </Button>
          )}
          {!isRunning && !absence && (
            <Button secondary icon="export" onClick={() => post({ type: "export" })}>
              Export
            </Button>
          )}
        </div>
      </header>
      {absence && <Notice kind="info">{absence}</Notice>}
      {contrasts.map((contrast) => (
        <Verdict key={contrast.id} {...contrast} isRunning={isRunning} />
      ))}
      {warnings.map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      {tasks.length > 0 && <Grid standing={standing} />}
    </>
  );
}

type VerdictProps = SuiteStanding["contrasts"][number] & { isRunning: boolean };

function Verdict({ status, treatment, headline, notes, isRunning }: VerdictProps) {
  const { icon, tone } = STATUS_LOOKS[status];
  return (
    <section class="verdict" aria-label={`Verdict on ${treatment}`}>
      <p>
        {isRunning ? <Icon name="loading" /> : <Icon name={icon} tone={tone} />}{" "}
        <b>{isRunning ? "So far" : STATUS_WORDS[status]}</b> <span class="muted">{treatment}</span>
      </p>
      <h2>{isRunning ? headline : headline.replace(`${STATUS_WORDS[status]}: the`, "The")}</h2>
      {notes.length > 0 && <p class="muted">{notes.join(" ")}</p>}
    </section>
  );
}

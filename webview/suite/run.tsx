// A suite run: the verdicts, and then the grid.
import { countOf } from "../../src/evidence/phrases";
import { absenceOf, canResume } from "../../src/evidence/suite-standing";
import type { RunView } from "../../src/protocol/suite";
import { Button, Notice } from "../controls";
import { VerdictCard } from "../verdict-card";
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
        <VerdictCard
          key={contrast.id}
          {...contrast}
          about={contrast.treatment}
          isOpen={isRunning}
        />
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

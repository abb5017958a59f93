// Tasks by variants. Each cell opens its task's Workbench.
import { signed } from "../../src/evidence/phrases";
import { passesOf, type SuiteStanding, type TaskStanding } from "../../src/evidence/suite-standing";
import { Icon, LinkButton } from "../controls";
import { post } from "./host";

const TRENDS = {
  worse: { name: "arrow-down", tone: "bad" },
  better: { name: "arrow-up", tone: "good" },
} as const;

export function Grid({ standing: { lanes, tasks } }: { standing: SuiteStanding }) {
  return (
    <section class="scroller">
      <table class="grid">
        <caption class="muted">
          Regressions first. A change on one task is what was seen, in points, and is no verdict.
        </caption>
        <thead>
          <tr>
            <th scope="col">Task</th>
            {lanes.map(({ laneId, label }, index) => (
              <th scope="col" key={laneId}>
                {roleAt(index, lanes.length)}
                <div class="muted">{label}</div>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {tasks.map((task) => (
            <Row key={task.taskId} task={task} />
          ))}
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">All tasks</th>
            {lanes.map(({ laneId, aggregate }) => (
              <td key={laneId}>{passesOf(aggregate)}</td>
            ))}
          </tr>
        </tfoot>
      </table>
    </section>
  );
}

function Row({ task }: { task: TaskStanding }) {
  const { taskId, title, cells } = task;
  return (
    <tr>
      <th scope="row">
        {title}
        <Progress task={task} />
      </th>
      {cells.map(({ laneId, aggregate, change, trend }) => (
        <td key={laneId}>
          <button
            type="button"
            class="cell"
            title="Open in the Workbench"
            onClick={() => post({ type: "open-task", taskId, laneId })}
          >
            <span>{passesOf(aggregate)}</span>
            {change !== undefined && trend && trend !== "level" && (
              <span>
                <Icon {...TRENDS[trend]} label={trend} /> {signed(change)}
              </span>
            )}
          </button>
        </td>
      ))}
    </tr>
  );
}

function Progress({ task }: { task: TaskStanding }) {
  const { taskId, isAsking, isComplete, state, problem, judgedTrials, plannedTrials } = task;
  if (isAsking) {
    return (
      <div>
        <LinkButton icon="shield" onClick={() => post({ type: "open-task", taskId })}>
          Permission needed
        </LinkButton>
      </div>
    );
  }
  if (isComplete) return null;
  const count = `${judgedTrials} of ${plannedTrials} judged`;
  return (
    <div class="muted">
      {state === "running" && <Icon name="loading" />}
      {state !== "running" && problem && <Icon name="warning" tone="warning" />}{" "}
      {state === "locked"
        ? "Not started"
        : state === "running"
          ? count
          : (problem ?? `Stopped with ${count}`)}
    </div>
  );
}

function roleAt(index: number, count: number): string {
  if (index === 0) return "Baseline";
  return count > 2 ? `Candidate ${index}` : "Candidate";
}

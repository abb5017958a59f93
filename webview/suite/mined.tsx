// What mining made of each commit.
import { countOf } from "../../src/evidence/phrases";
import type { Finding } from "../../src/evidence/suite-standing";
import type { MiningView } from "../../src/protocol/suite";
import { Button, Icon, Notice } from "../controls";
import { post } from "./host";

export function Mined({ name, findings, hasTasks }: MiningView) {
  const kept = findings.filter(({ taskId }) => taskId);
  const dropped = findings.filter(({ reason }) => reason);
  return (
    <>
      <header>
        <div>
          <h1>{name}</h1>
          <p class="muted">
            Added {countOf(kept.length, "task")} from {countOf(findings.length, "commit")}
          </p>
        </div>
        {hasTasks && (
          <div class="actions">
            <Button icon="edit" onClick={() => post({ type: "edit-suite" })}>
              Edit Requests
            </Button>
            <Button secondary icon="play" onClick={() => post({ type: "run-suite" })}>
              Run Suite
            </Button>
          </div>
        )}
      </header>
      {kept.length > 0 && (
        <Notice kind="info">
          Each request is its commit's message. The agent cannot see the tests, so add any name or
          behaviour that they depend on.
        </Notice>
      )}
      <Findings title="Kept" outcome="Task" findings={kept} />
      <Findings title="Dropped" outcome="Why" findings={dropped} />
    </>
  );
}

function Findings(props: { title: string; outcome: string; findings: Finding[] }) {
  const { title, outcome, findings } = props;
  if (findings.length === 0) return null;
  return (
    <section>
      <h2>{title}</h2>
      <table class="findings" aria-label={title}>
        <thead>
          <tr>
            <th>Commit</th>
            <th>{outcome}</th>
          </tr>
        </thead>
        <tbody>
          {findings.map(({ commit, subject, taskId, reason }) => (
            <tr key={commit}>
              <td>
                <code class="muted">{commit.slice(0, 7)}</code> {subject}
              </td>
              <td>
                {taskId && <Icon name="check" tone="good" />} {taskId ?? reason}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

// What the graders found: each check with its output and its tests.
import type { CheckResult, Grade, TestResult } from "../../../src/evidence/grade";
import { countOf } from "../../../src/evidence/phrases";
import type { Look } from "../../../src/protocol/looks";
import { Icon, LinkButton } from "../../controls";
import { host } from "../host";
import { duration } from "../measures";
import { code, stacked } from "../parts";

const TEST_LOOKS: Record<TestResult["status"], Look> = {
  passed: { icon: "check", tone: "good" },
  failed: { icon: "close", tone: "bad" },
  skipped: { icon: "debug-step-over", tone: "muted" },
};

interface Source {
  contractHash: string;
  /** Absent for the untouched checkpoint. */
  runId?: string;
}

export function Checks({ grade, ...source }: Source & { grade: Grade }) {
  return <>{stacked(grade.checks.map((check) => <Check check={check} {...source} />))}</>;
}

function Check({ check, ...source }: Source & { check: CheckResult }) {
  const { id, passed, hard, detail, durationMs, log, tests = [] } = check;
  const facts = [!hard && "optional", durationMs !== undefined && duration(durationMs)];
  const openLog = () => host.post({ type: "open-log", ...source, checkId: id });
  return (
    <div class="labelled">
      <StatusIcon status={passed ? "passed" : "failed"} />
      <div>
        <p class="facts">
          <b title={id}>{code(check.command) ?? id}</b>
          <span class="muted">{facts.filter(Boolean).join(" · ")}</span>
          {log && <LinkButton onClick={openLog}>Open output</LinkButton>}
        </p>
        <p class="muted prose">{detail}</p>
        {tests.length > 0 && (
          <details open={tests.some(({ status }) => status === "failed")}>
            <summary>{countOf(tests.length, "test")}</summary>
            <div class="bounded" tabIndex={0}>
              {stacked(tests.map((test) => <Test {...test} />))}
            </div>
          </details>
        )}
      </div>
    </div>
  );
}

function Test({ name, status, message }: TestResult) {
  return (
    <div class="labelled">
      <StatusIcon status={status} />
      <div>
        {name}
        {message && <pre class="muted">{message}</pre>}
      </div>
    </div>
  );
}

function StatusIcon({ status }: Pick<TestResult, "status">) {
  const { icon, tone } = TEST_LOOKS[status];
  return <Icon name={icon} tone={tone} label={status} />;
}

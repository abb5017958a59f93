// Every command that Forkpoint itself will run, and what they make of the untouched checkpoint.
import { useState } from "preact/hooks";
import type { Check, Grade } from "../../src/evidence/grade";
import { DEFAULTS } from "../../src/evidence/limits";
import type { BuilderStatus } from "../../src/protocol/builder";
import { Checkbox, Icon, IconButton, LinkButton, Notice, TextField } from "../controls";
import { NumberChooser, Row, TimeLimit } from "./fields";
import { tidy, without, type FormProps } from "./form";
import { post } from "./host";

interface Props extends FormProps, Pick<BuilderStatus, "checks"> {
  suggested: string[];
}

export function ChecksRows({ form, change, suggested, checks: attempt }: Props) {
  const { checks } = form.grading;
  const setChecks = (list: Check[]) => change({ grading: { ...form.grading, checks: list } });
  const add = (command = "") => setChecks([...checks, { command }]);
  const unused = suggested.filter((command) => !checks.some((check) => check.command === command));
  const draft = tidy(form);
  return (
    <>
      <Row label="Checks">
        {checks.map((check, index) => (
          <CheckLine
            key={index}
            name={`Check ${index + 1}`}
            check={check}
            onChange={(changed) => setChecks(checks.with(index, changed))}
            onRemove={() => setChecks(without(checks, index))}
          />
        ))}
        <div class="inline actions">
          <LinkButton icon="add" onClick={() => add()}>
            Add a check
          </LinkButton>
          {unused.map((command) => (
            <LinkButton key={command} icon="lightbulb" onClick={() => add(command)}>
              Add <code>{command}</code>
            </LinkButton>
          ))}
          {attempt.state === "running" ? (
            <LinkButton icon="loading" onClick={() => post({ type: "stop-checks" })}>
              Stop trying the checks
            </LinkButton>
          ) : (
            draft.grading.checks.length > 0 && (
              <LinkButton
                icon="beaker"
                title="Runs the setup and the checks in a copy of the checkpoint, with no agent"
                onClick={() => post({ type: "try-checks", draft })}
              >
                Try on the checkpoint
              </LinkButton>
            )
          )}
        </div>
        {attempt.state === "failed" && <Notice kind="error">{attempt.message}</Notice>}
        {attempt.state === "graded" && <Untouched grade={attempt.grade} onAdd={() => add()} />}
      </Row>
      <Row label="Setup">
        <TextField
          label="Setup"
          monospace
          placeholder="A command that prepares each trial, if it needs one"
          value={form.setup ?? ""}
          onChange={(setup) => change({ setup })}
        />
      </Row>
    </>
  );
}

interface LineProps {
  name: string;
  check: Check;
  onChange: (check: Check) => void;
  onRemove: () => void;
}

function CheckLine({ name, check, onChange, onRemove }: LineProps) {
  const [isOpen, setOpen] = useState(false);
  const set = (changes: Partial<Check>) => onChange({ ...check, ...changes });
  return (
    <>
      <div class="line">
        <TextField
          label={name}
          monospace
          placeholder="A command that exits with 0 once the work is right"
          value={check.command}
          onChange={(command) => set({ command })}
        />
        <IconButton
          icon="settings"
          label={`${name} settings`}
          pressed={isOpen}
          onClick={() => setOpen(!isOpen)}
        />
        <IconButton icon="close" label={`Remove ${name.toLowerCase()}`} onClick={onRemove} />
      </div>
      {isOpen && (
        <div class="inline check-settings">
          <Checkbox
            label="Required to pass"
            value={check.required ?? true}
            onChange={(required) => set({ required })}
          />
          <NumberChooser
            label={`${name} weight`}
            value={check.weight ?? 1}
            usual={[1, 2, 3, 5, 10]}
            words={(weight) => `Weight ${weight}`}
            onChange={(weight) => set({ weight })}
          />
          <TimeLimit
            label={`${name} time limit`}
            value={check.timeoutSeconds ?? DEFAULTS.checkTimeoutSeconds}
            onChange={(timeoutSeconds) => set({ timeoutSeconds })}
          />
          <TextField
            label={`${name} JUnit reports`}
            monospace
            placeholder="JUnit XML, as a glob"
            value={check.junit ?? ""}
            onChange={(junit) => set({ junit })}
          />
        </div>
      )}
    </>
  );
}

function Untouched({ grade, onAdd }: { grade: Grade; onAdd: () => void }) {
  const broken = grade.checks.some(({ unrunnable }) => unrunnable);
  return (
    <div class="untouched" role="status">
      <ul>
        {grade.checks.map(({ id, command, passed, unrunnable, detail }) => (
          <li key={id} class="line">
            <Icon name={unrunnable ? "warning" : passed ? "check" : "close"} tone="muted" />
            <span>
              <code>{command ?? id}</code>{" "}
              {unrunnable ? "cannot run" : passed ? "passes already" : "fails now"}
              {!passed && <span class="muted"> · {detail}</span>}
            </span>
          </li>
        ))}
      </ul>
      {broken ? (
        <Notice kind="error">
          A check that cannot run would fail every trial. Correct it, or add a setup command.
        </Notice>
      ) : grade.passed ? (
        <Notice kind="warning">
          These checks pass before any work is done, so they can show only that nothing broke. A
          trial that changes nothing will fail.{" "}
          <LinkButton onClick={onAdd}>Add a check that fails first</LinkButton>
        </Notice>
      ) : (
        <Notice kind="info">The checks fail first, so a trial that passes did real work.</Notice>
      )}
    </div>
  );
}

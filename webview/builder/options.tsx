// What most comparisons leave at its default. The fold's title names whatever is not.
import { useState } from "preact/hooks";
import type { Draft } from "../../src/evidence/draft";
import type { Grading } from "../../src/evidence/grade";
import { DEFAULTS } from "../../src/evidence/limits";
import { dollars } from "../../src/evidence/phrases";
import { DEFAULT_POLICY } from "../../src/evidence/policy";
import { Checkbox, Dropdown, IconButton, TextField } from "../controls";
import { Hint, LinesRow, NumberChooser, Row, TimeLimit } from "./fields";
import { tidy, type FormProps } from "./form";
import { pick } from "./host";

const METRICS = [
  { value: "pass-rate", label: "Pass rate" },
  { value: "score", label: "Score" },
  { value: "cheaper", label: "Cheaper and no worse" },
] as const;

const PERMISSIONS = [
  { value: "ask", label: "Ask me every time" },
  { value: "edits", label: "Allow edits and checks, ask for the rest" },
  { value: "all", label: "Allow everything" },
] as const;

export function MoreOptions({ defaultProtected, ...fields }: FormProps & Protected) {
  const changed = changedOptions(tidy(fields.form)).join(" · ");
  return (
    <details class="more">
      <summary>
        More options <span class="muted">{changed}</span>
      </summary>
      <div class="form">
        <Deciding {...fields} />
        <Running {...fields} />
        <GradingRows {...fields} defaultProtected={defaultProtected} />
      </div>
    </details>
  );
}

function Deciding({ form, change }: FormProps) {
  const { metric, marginPoints } = { ...DEFAULT_POLICY, ...form.policy };
  const [cap, setCap] = useState(String(form.maxCostUsd ?? ""));
  const changeCap = (text: string) => {
    setCap(text);
    change({ maxCostUsd: text.trim() ? Number(text) : undefined });
  };
  return (
    <>
      <Row label="Judge by">
        <div class="inline">
          <Dropdown
            label="Metric"
            value={metric}
            choices={METRICS}
            onChange={(chosen) => change({ policy: { ...form.policy, metric: chosen } })}
          />
          {metric === "cheaper" && (
            <NumberChooser
              label="Margin"
              value={marginPoints}
              usual={[5, 10, 15, 20, 30, 40, 50]}
              words={(points) => `Losing at most ${points} points`}
              onChange={(points) => change({ policy: { ...form.policy, marginPoints: points } })}
            />
          )}
          <Checkbox
            label="Stop early once decided"
            value={form.earlyStop}
            onChange={(earlyStop) => change({ earlyStop })}
          />
        </div>
      </Row>
      <Row label="Cost cap">
        <div class="inline cap">
          <TextField label="Cost cap" placeholder="None" value={cap} onChange={changeCap} />
          <Hint>US dollars. No trial starts once this much is spent.</Hint>
        </div>
      </Row>
    </>
  );
}

function Running({ form, change }: FormProps) {
  return (
    <>
      <Row label="Permissions">
        <Dropdown
          label="Permissions"
          value={form.permissions}
          choices={PERMISSIONS}
          onChange={(permissions) => change({ permissions })}
        />
      </Row>
      <Row label="Time limit">
        <TimeLimit
          label="Time limit per trial"
          value={form.timeoutSeconds}
          onChange={(timeoutSeconds) => change({ timeoutSeconds })}
        />
      </Row>
      <LinesRow
        label="Copy in"
        placeholder="Ignored files that trials need, such as .env"
        value={form.copy}
        onChange={(copy) => change({ copy })}
      />
    </>
  );
}

interface Protected {
  defaultProtected: string[];
}

function GradingRows({ form, change, defaultProtected }: FormProps & Protected) {
  const { grading } = form;
  const set = (changes: Partial<Grading>) => change({ grading: { ...grading, ...changes } });
  const browse = async () => set({ hidden: (await pick("folder")) ?? grading.hidden });
  return (
    <>
      <Row label="Hidden tests">
        <div class="line">
          <TextField
            label="Hidden tests"
            monospace
            placeholder="A folder whose files exist only at grading"
            value={grading.hidden ?? ""}
            onChange={(hidden) => set({ hidden })}
          />
          <IconButton icon="folder-opened" label="Choose a folder" onClick={() => void browse()} />
        </div>
      </Row>
      <LinesRow
        label="Protect"
        placeholder="More globs, one a line"
        value={grading.protect}
        onChange={(protect) => set({ protect })}
      >
        <details>
          <summary class="hint muted">
            Tests and their configuration are put back before grading
          </summary>
          <pre class="muted">{defaultProtected.join("\n")}</pre>
        </details>
      </LinesRow>
      <LinesRow
        label="Unprotect"
        placeholder="Tests that this request rightly changes"
        value={grading.unprotect}
        onChange={(unprotect) => set({ unprotect })}
      />
      <LinesRow
        label="Expected files"
        placeholder="The files that a trial should change, one a line"
        value={form.expectedFiles}
        onChange={(expectedFiles) => change({ expectedFiles })}
      />
      <Row label="Grading">
        <Checkbox
          label="Grade several trials at once"
          value={grading.parallel ?? false}
          onChange={(parallel) => set({ parallel })}
        />
        <Hint>Only for checks that share no port or file.</Hint>
      </Row>
    </>
  );
}

function changedOptions(draft: Draft): string[] {
  const { grading, policy, permissions } = draft;
  const changes = {
    "judged by score": policy.metric === "score",
    "cheaper and no worse": policy.metric === "cheaper",
    "no early stop": !draft.earlyStop,
    [`${dollars(draft.maxCostUsd ?? 0)} cap`]: draft.maxCostUsd,
    "asks every time": permissions === "ask",
    "allows everything": permissions === "all",
    "own time limit": draft.timeoutSeconds !== DEFAULTS.timeoutSeconds,
    "copied files": draft.copy.length,
    "hidden tests": grading.hidden,
    "protected paths": grading.protect?.length,
    "unprotected paths": grading.unprotect?.length,
    "expected files": draft.expectedFiles,
    "parallel grading": grading.parallel,
  };
  return Object.keys(changes).filter((words) => changes[words]);
}

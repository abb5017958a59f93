// A file's change in a trial's result, and the ways to open it.
import type { FileChange } from "../../src/evidence/checkpoint";
import { LinkButton } from "../controls";
import { host } from "./host";
import type { Sides, TracedRun } from "./runs";

export function changeTo(file: string, { attempt }: TracedRun): FileChange | undefined {
  return attempt?.result?.changes.find(({ path, from }) => path === file || from === file);
}

export function ChangeLabel({ change }: { change: FileChange }) {
  const { status, from, insertions, deletions } = change;
  const binary = insertions === undefined || deletions === undefined;
  const size = binary ? "binary" : `+${insertions} −${deletions}`;
  return <>{`${from ? `renamed from ${from}` : status}, ${size}`}</>;
}

/** Opens the file against the checkpoint. A running trial has no result yet, only work so far. */
export function PatchLink({ file, run }: { file: string; run: TracedRun }) {
  const { attempt } = run;
  const change = changeTo(file, run);
  if (!change && attempt?.stage !== "working") {
    return <span class="muted">{attempt?.result ? "unchanged" : "no result"}</span>;
  }
  return (
    <LinkButton
      icon="diff"
      title={`Open ${run.role}'s ${file} against the checkpoint`}
      onClick={() => openChanges(run, file)}
    >
      {change ? <ChangeLabel change={change} /> : "changes so far"}
    </LinkButton>
  );
}

export function openChanges({ attempt }: TracedRun, file?: string): void {
  if (attempt) host.post({ type: "open-changes", runId: attempt.runId, file });
}

export function hasWork({ attempt }: TracedRun): boolean {
  return attempt?.result !== undefined || attempt?.stage === "working";
}

export function compareWork({ left, right }: Sides<TracedRun>, file?: string): void {
  if (!left.attempt || !right.attempt) return;
  host.post({ type: "compare-trials", left: left.attempt.runId, right: right.attempt.runId, file });
}

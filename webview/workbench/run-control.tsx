// The title bar's right half: how far the comparison is, and the one control that moves it on.
import { useMemo } from "preact/hooks";
import { aggregateOf } from "../../src/evidence/aggregate";
import { stateOf, type Comparison } from "../../src/evidence/comparison";
import { dollars } from "../../src/evidence/phrases";
import { canRunMore } from "../../src/evidence/verdict";
import { canResume, progressOf } from "../../src/protocol/looks";
import type { PageCommand } from "../../src/protocol/workbench";
import { Button } from "../controls";
import { host } from "./host";
import type { Scene } from "./runs";

const STATE_WORDS = {
  locked: "Not started",
  running: "Running",
  finished: "Finished",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  stopped: "Stopped",
};

export function Progress({ scene: { comparison, set } }: { scene: Scene }) {
  const { totalCostUsd, costSource } = useMemo(() => aggregateOf(set.trials), [set]);
  const isEarly = comparison.stop?.reason === "decided";
  const facts = [
    isEarly ? "Decided" : STATE_WORDS[stateOf(comparison)],
    progressOf(comparison),
    totalCostUsd !== undefined &&
      dollars(totalCostUsd) + (costSource === "computed" ? " computed" : ""),
  ];
  return (
    <p class="progress muted truncate" role="status">
      {facts.filter(Boolean).join(" · ")}
    </p>
  );
}

interface Action {
  command: PageCommand;
  label: string;
  icon: string;
  secondary?: boolean;
  disabled?: boolean;
  title?: string;
}

const CANCEL: Action = { command: "cancel", label: "Cancel", icon: "debug-stop", secondary: true };
const RUN: Action = { command: "resume", label: "Run", icon: "play" };
const RUN_MORE: Action = { command: "runMoreTrials", label: "Run More Trials", icon: "add" };
const RESUME: Action = {
  command: "resume",
  label: "Resume",
  icon: "debug-continue",
  title: "Runs the trials that are missing or were not judged.",
};
const RUN_AGAIN: Action = {
  command: "runAgain",
  label: "Run Again",
  icon: "debug-rerun",
  secondary: true,
  title: "Opens the Builder with this comparison's settings.",
};

export function RunControl({
  comparison,
  runsHere,
}: {
  comparison: Comparison;
  runsHere: boolean;
}) {
  const { command, label, ...look } = useMemo(
    () => actionOf(comparison, runsHere),
    [comparison, runsHere],
  );
  return (
    <Button {...look} onClick={() => host.post({ type: "command", command })}>
      {label}
    </Button>
  );
}

function actionOf(comparison: Comparison, runsHere: boolean): Action {
  const state = stateOf(comparison);
  if (runsHere) return CANCEL;
  if (comparison.imported) return RUN_AGAIN;
  if (state === "locked") return RUN;
  if (state === "running") {
    return { ...CANCEL, disabled: true, title: "Another window or a terminal is running it." };
  }
  if (canResume(comparison)) return RESUME;
  return canRunMore(comparison) ? RUN_MORE : RUN_AGAIN;
}

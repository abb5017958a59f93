// What differs, what still stands in the way, and the one action.
import { treatmentOf } from "../../src/evidence/attribution";
import { Draft } from "../../src/evidence/draft";
import { countOf } from "../../src/evidence/phrases";
import { problemWith } from "../../src/evidence/problems";
import type { BuilderStatus } from "../../src/protocol/builder";
import { Button, LinkButton, Notice } from "../controls";
import { hasBadCap, tidy } from "./form";
import { post } from "./host";
import { warningsOf } from "./outlook";

interface Props {
  form: Draft;
  status: BuilderStatus;
  isReplay: boolean;
  isPicking: boolean;
}

const BUSY_WORDS: Partial<Record<BuilderStatus["lock"]["state"], string>> = {
  locking: "Locking…",
  locked: "Locked",
};

export function Footer(props: Props) {
  const { form, status, isReplay } = props;
  const { preview, lock } = status;
  const definition = preview?.definition;
  const nextStep = nextStepOf(props);
  const problems = nextStep ? [] : problemsOf(props);
  const busy = BUSY_WORDS[lock.state];
  const isReady = definition && !nextStep && problems.length === 0 && !busy;
  const warnings = preview ? warningsOf(preview).length : 0;
  const laneIds = definition?.lanes.map(({ id }) => id) ?? [];
  return (
    <footer>
      <div class="standing" aria-live="polite">
        {definition && <strong>{treatmentOf(definition, laneIds)}</strong>}
        {warnings > 0 && (
          <span class="to-warnings">
            <LinkButton icon="warning" onClick={() => document.querySelector("aside")?.focus()}>
              {countOf(warnings, "warning")}
            </LinkButton>
          </span>
        )}
        {nextStep && <span class="muted">{nextStep}</span>}
        {[...new Set(lock.state === "failed" ? [lock.message, ...problems] : problems)].map(
          (problem) => (
            <Notice key={problem} kind="error">
              {problem}
            </Notice>
          ),
        )}
      </div>
      <Button
        icon={busy ? "loading" : "play"}
        disabled={!isReady}
        onClick={() => post({ type: "lock", draft: tidy(form) })}
      >
        {busy ?? (isReplay ? "Lock Replay and Run" : "Lock and Run")}
      </Button>
    </footer>
  );
}

/** What the user has not got to yet, which is no error. */
function nextStepOf({ form, status, isPicking }: Props): string | undefined {
  const { agent, preview, resolution } = status;
  if (resolution.state === "resolving") return "Reading the session…";
  if (isPicking) return "Pick a session to replay.";
  if (!form.request.trim()) return "Type a request.";
  if (agent.state === "probing") return "Waiting for the agent…";
  if (agent.state !== "ready") return "An agent must be ready first.";
  const isFirstLook = !preview || preview.definition?.request.trim() === "";
  return isFirstLook ? "Looking at the draft…" : undefined;
}

function problemsOf({ form, status }: Props): string[] {
  if (hasBadCap(form)) return ["The cost cap is no amount. Type dollars, such as 2.50."];
  const misfit = problemWith(Draft, tidy(form));
  return misfit ? [`The draft is not valid: ${misfit}.`] : (status.preview?.problems ?? []);
}

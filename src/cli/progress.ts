// Words a running comparison's events for the terminal.
import prettyMs from "pretty-ms";
import { countedAttempts, type Attempt, type Comparison } from "../evidence/comparison";
import { freshLanes } from "../evidence/definition";
import { CLASSIFICATION_WORDS, endingOf, outcomeOf } from "../evidence/outcome";
import { outlookOf } from "../evidence/power";
import type { Listener } from "../store/journal";
import { oneLine } from "./output";
import type { Terminal } from "./terminal";

export function progressOn({ onProgress, setStatus }: Terminal): Listener {
  return (event, comparison) => {
    if (event.type === "started") {
      onProgress(`Comparison ${comparison.experimentId}, with ${event.agent.title}`);
      outlookOf(comparison.definition).forEach(onProgress);
      for (const warning of event.warnings) onProgress(`Warning: ${warning}`);
    } else if (event.type === "warned") {
      onProgress(`Warning: ${event.warning}`);
    } else if (event.type === "checkpoint-graded" && event.grade.passed) {
      onProgress(
        "The checks already pass, so they can show only that nothing broke. " +
          "Add a --check that fails until the request is done.",
      );
    } else if (event.type === "trial-finished") {
      const attempt = comparison.attempts.find(({ runId }) => runId === event.runId);
      if (attempt)
        onProgress(
          `[${tally(comparison)}] ${nameOf(attempt)}: ${outcomeText(comparison, attempt)}`,
        );
    }
    setStatus(
      comparison.attempts.flatMap((attempt) =>
        attempt.stage ? `  … ${nameOf(attempt)}: ${attempt.stage}` : [],
      ),
    );
  };
}

function outcomeText(comparison: Comparison, attempt: Attempt): string {
  const { classification = "ungraded", cause } = outcomeOf(comparison, attempt) ?? {};
  const { detail } = endingOf(attempt);
  const time = attempt.report?.durationMs;
  return [
    CLASSIFICATION_WORDS[classification],
    cause && ` (${cause})`,
    time === undefined ? "" : ` in ${prettyMs(time)}`,
    detail && `. ${oneLine(detail, 400)}`,
  ].join("");
}

function tally(comparison: Comparison): string {
  const planned = freshLanes(comparison.definition).reduce((sum, { trials }) => sum + trials, 0);
  return `${countedAttempts(comparison).filter(({ stage }) => !stage).length}/${planned}`;
}

function nameOf({ laneId, trial }: Attempt): string {
  return `${laneId}, trial ${trial}`;
}

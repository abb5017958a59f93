// Everything that was recorded of one trial. A fact that was not recorded has no value.
import { currentGrade, type Attempt, type Comparison } from "../../../src/evidence/comparison";
import type { FreshLane } from "../../../src/evidence/definition";
import { endingOf } from "../../../src/evidence/outcome";
import { countOf } from "../../../src/evidence/phrases";
import { trialWords } from "../../../src/protocol/looks";
import type { PageCommand } from "../../../src/protocol/workbench";
import { skillUsesOf } from "../../../src/trace/skills";
import { LinkButton, Notice } from "../../controls";
import { host } from "../host";
import { code, Labelled, stacked, trialLook, type Fact } from "../parts";
import { hasWork, openChanges } from "../patches";
import type { Run } from "../runs";
import type { LoadedTrace } from "../traces";
import { Checks } from "./grades";
import { sessionFacts, settingsOf } from "./session-facts";

const SETUP_WORDS = {
  ran: "Ran in this trial",
  cloned: "Its output was cloned from one run of it",
};

export function trialFacts(
  comparison: Comparison,
  run: Run & { lane: FreshLane },
  trace: LoadedTrace,
): Fact[] {
  const { attempt, lane } = run;
  const earlier = comparison.attempts.filter(
    (each) => each.laneId === lane.id && each.trial === run.trial && each !== attempt,
  );
  return [
    ["Outcome", <Outcome comparison={comparison} run={run} />],
    ["Gaps", undefined],
    ...(attempt ? gradeFacts(comparison, attempt) : []),
    ["Settings", settingsOf(lane, attempt?.report)],
    ["Instructions", instructionsOf(lane)],
    ["Skills", skillsOf(lane, attempt && trace)],
    ...(attempt ? [...sessionFacts(attempt, trace), ...workFacts(attempt)] : []),
    [
      "Earlier attempts",
      stacked(
        earlier.map((each) => (
          <>
            Attempt {each.attempt}: {trialWords(comparison, each)}{" "}
            {each.result && (
              <LinkButton onClick={() => openChanges({ ...run, attempt: each })}>
                Open Changes
              </LinkButton>
            )}
          </>
        )),
      ),
    ],
  ];
}

function Outcome({ comparison, run }: { comparison: Comparison; run: Run }) {
  const { attempt } = run;
  const look = trialLook(comparison, attempt);
  const isOver = attempt && !attempt.stage;
  const detail = isOver && endingOf(attempt).detail;
  const action = (command: PageCommand, label: string) => (
    <LinkButton onClick={() => host.post({ type: "command", command, runId: attempt?.runId })}>
      {label}
    </LinkButton>
  );
  return (
    <>
      <Labelled look={look}>
        <b>{look.words}</b>
      </Labelled>
      {detail && <p class="prose">{detail}</p>}
      {attempt?.keptAt && (
        <Notice kind="error">
          The work could not be saved. It is still in {code(attempt.keptAt)}.
        </Notice>
      )}
      <p class="actions">
        {hasWork(run) && <LinkButton onClick={() => openChanges(run)}>Open Changes</LinkButton>}
        {isOver && attempt.result && (
          <>
            {attempt.result.changes.length > 0 && action("applyResult", "Apply")}
            {attempt.result.changes.length > 0 && action("createBranch", "Create Branch…")}
            {action("markTrial", "Mark Pass or Fail…")}
            {!comparison.imported && action("regrade", "Regrade…")}
          </>
        )}
      </p>
    </>
  );
}

function gradeFacts(comparison: Comparison, { grades, mark, runId }: Attempt): Fact[] {
  const grade = currentGrade(comparison, grades);
  const contractHash = comparison.definition.grader?.contractHash ?? "";
  const earlier = Object.entries(grades).filter(([hash]) => hash !== contractHash);
  const verdict = ({ passed }: { passed: boolean }) => (passed ? "passed" : "failed");
  return [
    ["Manual mark", mark && `${verdict(mark)}${mark.note && `: ${mark.note}`}`],
    ["Checks", grade && <Checks grade={grade} contractHash={contractHash} runId={runId} />],
    ["Score of the checks", grade && `${Math.round(grade.score)} of 100`],
    [
      "Protected edits",
      grade?.protectedEdits?.length && (
        <Notice kind="warning">
          The agent changed these, and they were put back before grading.
          {grade.passesWithOwnTests && " The checks pass only with its edits."}
          {stacked(grade.protectedEdits.map(code))}
        </Notice>
      ),
    ],
    [
      "Earlier grades",
      stacked(
        earlier.map(([hash, other]) => (
          <details>
            <summary>
              {verdict(other)} under earlier checks, with a score of {Math.round(other.score)}
            </summary>
            <Checks grade={other} contractHash={hash} runId={runId} />
          </details>
        )),
      ),
    ],
  ];
}

function instructionsOf({ harnessLabel, delivered }: FreshLane) {
  const { written, removed } = delivered;
  const files = [
    ...written.map((path) => <>delivered {code(path)}</>),
    ...removed.map((path) => <>removed {code(path)}</>),
  ];
  return (
    <>
      <p>{harnessLabel}</p>
      {stacked(files) ?? <p class="muted">No file differs from the checkpoint.</p>}
    </>
  );
}

function skillsOf({ delivered }: FreshLane, trace?: LoadedTrace) {
  const use = (calls: number) => {
    if (calls > 0) return `touched by ${countOf(calls, "call")}`;
    return trace?.progress === "complete" ? "no call touched it" : "not touched so far";
  };
  return stacked([
    ...skillUsesOf(delivered.written, trace?.calls ?? []).map(({ name, calls }) => (
      <>
        {code(name)}: {use(calls)}
      </>
    )),
    ...delivered.skills.map((name) => <>{code(name)}: given as text before the request</>),
  ]);
}

function workFacts({ site, result, failure, runId, artifactDirectory }: Attempt): Fact[] {
  const setupRan = site?.setup === "ran" || failure?.reason === "setup-failed";
  const openLog = () => host.post({ type: "open-setup-log", runId });
  return [
    [
      "Setup",
      setupRan ? (
        <>
          {SETUP_WORDS.ran} <LinkButton onClick={openLog}>Open output</LinkButton>
        </>
      ) : (
        site?.setup === "cloned" && SETUP_WORDS.cloned
      ),
    ],
    [
      "Result",
      result &&
        stacked([
          `${countOf(result.changes.length, "file")} changed`,
          code(result.ref),
          code(result.commit),
        ]),
    ],
    ["Changed, but kept out of the result", result && stacked(result.withheld.map(code))],
    ["Receipts and patch", code(artifactDirectory)],
  ];
}

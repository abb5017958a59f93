// What all the runs share, said once.
import prettyMilliseconds from "pretty-ms";
import type { Completeness } from "../../src/evidence/checkpoint";
import type { PermissionPolicy } from "../../src/evidence/permissions";
import { countOf, dollars, points } from "../../src/evidence/phrases";
import type { DecisionPolicy } from "../../src/evidence/policy";
import { code, Facts, stacked, type Fact } from "./parts";
import type { Scene } from "./runs";

const PERMISSION_WORDS: Record<PermissionPolicy, string> = {
  ask: "Ask about everything",
  edits: "Allow reads, edits and the checks",
  all: "Allow everything",
};

export function Rail({ scene: { comparison, set } }: { scene: Scene }) {
  const { definition, agent } = comparison;
  const { preview, completeness } = definition.checkpoint;
  const start = [preview.resource, preview.revision, preview.history].flatMap((fact) => fact ?? []);
  const treatments = new Set(set.contrasts.map(({ treatment }) => treatment));
  const limits = [
    `${prettyMilliseconds(definition.timeoutMs, { verbose: true })} a trial`,
    definition.maxCostUsd && `${dollars(definition.maxCostUsd)} in all`,
  ];
  return (
    <aside class="rail" aria-label="Request and checkpoint" tabIndex={0}>
      <h2>Request</h2>
      <p class="request prose" tabIndex={0}>
        {definition.request}
      </p>
      <h2>Checkpoint</h2>
      <Facts
        facts={[
          ...start.map(({ label, value }): Fact => [label, value]),
          ["Uncommitted work", completenessWords(completeness)],
        ]}
      />
      <h2>Comparison</h2>
      <Facts
        facts={[
          ["What differs", stacked([...treatments])],
          ["Agent", agent && `${agent.title} ${agent.version ?? ""}`],
          ["Decided by", definition.grader && metricWords(definition.policy)],
          ["Setup", code(definition.setup)],
          ["Checks", definition.grader ? stacked(definition.grader.commands.map(code)) : "None"],
          ["Permissions", PERMISSION_WORDS[definition.permissions]],
          ["Limits", stacked(limits)],
        ]}
      />
    </aside>
  );
}

function completenessWords(completeness: Completeness): string {
  switch (completeness.kind) {
    case "clean-tree":
      return "None";
    case "dirty-state-patch":
      return `${countOf(completeness.changedPaths.length, "file")}, in every trial`;
    case "unverified":
      return `Unverified: ${completeness.reason}`;
  }
}

function metricWords({ metric, marginPoints }: DecisionPolicy): string {
  if (metric === "cheaper") return `Cheaper and no worse, within ${points(marginPoints)}`;
  return metric === "score" ? "Score" : "Pass rate";
}

// What was recorded, and apart from it what is concluded and what limits those conclusions.
import { describeLane } from "../../../src/evidence/attribution";
import { STATUS_WORDS, type ContrastResult } from "../../../src/evidence/compare-set";
import { currentGrade } from "../../../src/evidence/comparison";
import { countOf } from "../../../src/evidence/phrases";
import { code, Facts, Section, stacked, type Fact } from "../parts";
import { nameOf, SIDES, type Scene } from "../runs";
import { useTrace } from "../traces";
import { Checks } from "./grades";
import { referenceFacts } from "./reference-facts";
import { trialFacts } from "./trial-facts";
import "./evidence.css";

const STANDING_LIMITS = [
  "Your personal agent configuration (user-level instructions, skills, hooks and servers) applies to every run alike.",
  "One request supports a claim about that request only.",
  "Each trial is sealed from later commits and from other trials' work. That guards the measurement, and is no security sandbox.",
  "Matching calls and shared files show what runs have in common, never authorship, correctness or cause.",
];

export function EvidenceView({ scene }: { scene: Scene }) {
  const { comparison, set } = scene;
  return (
    <div class="sheet">
      <Section title="Facts of the two trials" note="as recorded">
        <PairFacts scene={scene} />
      </Section>
      <Section title="Facts of the comparison">
        <Facts facts={receiptsOf(scene)} />
      </Section>
      <Section title="Conclusions" note="derived from all trials">
        {set.contrasts.map((contrast) => (
          <Facts key={contrast.id} facts={conclusionFacts(scene, contrast)} />
        ))}
      </Section>
      <Section title="Limits">
        <ul class="limits">
          {[...comparison.warnings, ...STANDING_LIMITS].map((limit) => (
            <li key={limit}>{limit}</li>
          ))}
        </ul>
      </Section>
    </div>
  );
}

function PairFacts({ scene }: { scene: Scene }) {
  const { runs } = scene;
  const traces = { left: useTrace(runs.left.traceId), right: useTrace(runs.right.traceId) };
  const columns = SIDES.map((side) => {
    const run = runs[side];
    const { lane } = run;
    const facts =
      lane.origin === "observed"
        ? referenceFacts(scene, lane, traces[side])
        : trialFacts(scene.comparison, { ...run, lane }, traces[side]);
    return { name: nameOf(run), facts: new Map(facts.filter(([, value]) => value)), order: facts };
  });
  // A trial has more facts than a Reference, and sets their order.
  const orders = columns.map(({ order }) => order).sort((a, b) => b.length - a.length);
  const labels = new Set(orders.flat().map(([label]) => label));
  return (
    <table class="pair-facts">
      <thead>
        <tr>
          <td />
          {columns.map(({ name }) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {[...labels]
          .filter((label) => columns.some(({ facts }) => facts.has(label)))
          .map((label) => (
            <tr key={label}>
              <th scope="row" class="muted">
                {label}
              </th>
              {columns.map(({ name, facts }) => (
                <td key={name} data-name={name}>
                  {facts.get(label) ?? <span class="muted">–</span>}
                </td>
              ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function receiptsOf({ comparison }: Scene): Fact[] {
  const { definition, environmentReceipt } = comparison;
  const { grader, checkpoint } = definition;
  const { completeness, preview } = checkpoint;
  const untouched = currentGrade(comparison, comparison.checkpointGrades);
  const dirty = completeness.kind === "dirty-state-patch" ? completeness : undefined;
  return [
    [
      "Checks before any change",
      grader && untouched && <Checks grade={untouched} contractHash={grader.contractHash} />,
    ],
    ["Protected paths", folded(grader?.protectedGlobs, "pattern")],
    ["Hidden tests", folded(grader?.hiddenFiles, "file")],
    ["Copied into trials", folded(definition.copy, "pattern")],
    ["Uncommitted work", folded(dirty?.changedPaths, "file")],
    [preview.materialization.label, preview.materialization.value],
    ["Locked", new Date(comparison.createdAt).toLocaleString()],
    ["Comparison id", code(comparison.experimentId)],
    ["Lock", code(comparison.lockDigest)],
    ["Manifest", code(comparison.manifestHash)],
    ["Checkpoint", code(`${checkpoint.digest} ${preview.adapter} ${completeness.kind}`)],
    ["Request", code(definition.promptHash)],
    ["Grader", grader && code(`${grader.contractHash} ${grader.kind}`)],
    ["Environment", code(environmentReceipt)],
    ["Host and seed", code(`${definition.host} ${definition.seed}`)],
  ];
}

function folded(items: string[] | undefined, noun: string) {
  if (!items?.length) return undefined;
  return (
    <details>
      <summary>{countOf(items.length, noun)}</summary>
      {stacked(items.map(code))}
    </details>
  );
}

function conclusionFacts({ comparison }: Scene, contrast: ContrastResult): Fact[] {
  const { lanes, status, reason, attribution, matchedPairs } = contrast;
  const isDescriptive = status === "descriptive";
  return [
    ["Runs", lanes.map((id) => describeLane(comparison.definition, id)).join(" against ")],
    ["Verdict", <b>{STATUS_WORDS[status]}</b>],
    ["Reason", reason],
    ["Attribution", !isDescriptive && attribution.detail],
    ["Matched pairs", !isDescriptive && String(matchedPairs.pairs)],
  ];
}

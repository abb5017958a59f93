// The Variant matrix: one row for each run.
import { useState } from "preact/hooks";
import { WORKING_TREE, type Variant } from "../../src/evidence/draft";
import { LIMITS } from "../../src/evidence/limits";
import type { OfferedOption } from "../../src/evidence/report";
import type { BuilderStatus } from "../../src/protocol/builder";
import { IconButton, LinkButton } from "../controls";
import { Chooser, NumberChooser, Row } from "./fields";
import { without, type FormProps } from "./form";
import { pick } from "./host";

const COLUMNS = ["Run", "Origin", "Instructions", "Model", "Options", "Trials"];
const TRIALS = Array.from({ length: LIMITS.trials }, (_, index) => index + 1);

const INSTRUCTIONS: [string, string][] = [
  ["", "The repository's"],
  ["@HEAD", "As committed"],
  [WORKING_TREE, "My uncommitted edit"],
  ["none", "None"],
];

const INSTRUCTION_PICKERS = {
  "As of a revision…": () => pick("revision").then((revision) => revision && `@${revision}`),
  "A folder…": () => pick("folder"),
};

export function VariantsRow({ form, change, status }: FormProps & { status: BuilderStatus }) {
  const { variants, reference, trials } = form;
  const offered = status.agent.state === "ready" ? status.agent.offer.options : [];
  const runs = variants.length + (reference ? 1 : 0);
  const observed = status.preview?.definition?.lanes.find((lane) => lane.origin === "observed");
  return (
    <Row label="Variants">
      <div class="matrix">
        <table aria-label="Variant matrix">
          <thead>
            <tr>
              {COLUMNS.map((column) => (
                <th key={column} scope="col" class="muted">
                  {column}
                </th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {reference && (
              <tr class="recorded">
                <th scope="row">Reference</th>
                <td class="muted">recorded</td>
                {(["harnessId", "model", "profile"] as const).map((fact) => (
                  <td key={fact}>{observed?.identity[fact] ?? <i class="muted">unknown</i>}</td>
                ))}
                <td>1</td>
                <td />
              </tr>
            )}
            {variants.map((variant, index) => (
              <VariantLine
                key={index}
                role={roleAt(index)}
                variant={variant}
                trials={trials}
                offered={offered}
                onChange={(changed) => change({ variants: variants.with(index, changed) })}
                onRemove={
                  runs > 2 ? () => change({ variants: without(variants, index) }) : undefined
                }
              />
            ))}
          </tbody>
        </table>
      </div>
      <div class="inline spread">
        <LinkButton
          icon="add"
          disabled={runs >= LIMITS.lanes}
          title={`A comparison holds up to ${LIMITS.lanes} runs`}
          onClick={() => change({ variants: [...variants, { ...variants[0] }] })}
        >
          Add a run
        </LinkButton>
        <span class="inline">
          <span class="muted">Trials per run</span>
          <NumberChooser
            label="Trials per run"
            value={trials}
            usual={TRIALS}
            onChange={(count) => change({ trials: count })}
          />
        </span>
      </div>
    </Row>
  );
}

interface LineProps {
  role: string;
  variant: Variant;
  trials: number;
  offered: OfferedOption[];
  onChange: (variant: Variant) => void;
  onRemove?: () => void;
}

function VariantLine({ role, variant, trials, offered, onChange, onRemove }: LineProps) {
  const [isOpen, setOpen] = useState(false);
  const { harness = "", model = "", options = {} } = variant;
  // An option that another agent offered stays in sight, so that it can be cleared.
  const ids = new Set([...offered.map(({ id }) => id), ...Object.keys(options)]);
  ids.delete("model");
  const optionOf = (id: string) => offered.find((option) => option.id === id);
  const setOption = (id: string, value: string) => {
    const entries = Object.entries({ ...options, [id]: value }).filter(([, each]) => each);
    onChange({ ...variant, options: Object.fromEntries(entries) });
  };
  const summary = Object.values(options).join(", ") || "default";
  return (
    <>
      <tr>
        <th scope="row">{role}</th>
        <td class="muted">fresh</td>
        <td>
          <Chooser
            label={`${role} instructions`}
            value={harness}
            choices={INSTRUCTIONS}
            unlisted={harness.replace(/^@/, "As of ")}
            pickers={INSTRUCTION_PICKERS}
            onChange={(spec) => onChange({ ...variant, harness: spec || undefined })}
          />
        </td>
        <td>
          <Chooser
            label={`${role} model`}
            value={model}
            choices={choicesOf(optionOf("model"))}
            onChange={(value) => onChange({ ...variant, model: value || undefined })}
          />
        </td>
        <td class="options">
          {ids.size > 0 ? (
            <button
              type="button"
              class="link-button"
              aria-label={`${role} options: ${summary}`}
              aria-expanded={isOpen}
              onClick={() => setOpen(!isOpen)}
            >
              <span class="truncate">{summary}</span>
            </button>
          ) : (
            summary
          )}
        </td>
        <td>{trials}</td>
        <td>
          {onRemove && <IconButton icon="close" label={`Remove ${role}`} onClick={onRemove} />}
        </td>
      </tr>
      {isOpen && (
        <tr class="details">
          <td />
          <td colSpan={COLUMNS.length}>
            <div class="inline">
              {[...ids].map((id) => (
                <span key={id} class="inline">
                  <span class="muted">{optionOf(id)?.label ?? id}</span>
                  <Chooser
                    label={`${role} ${optionOf(id)?.label ?? id}`}
                    value={options[id] ?? ""}
                    choices={choicesOf(optionOf(id))}
                    onChange={(value) => setOption(id, value)}
                  />
                </span>
              ))}
            </div>
          </td>
        </tr>
      )}
    </>
  );
}

function choicesOf(option?: OfferedOption): [string, string][] {
  const choices = option?.choices ?? [];
  const current = choices.find(({ value }) => value === option?.current);
  return [
    ["", current ? `Default (${current.label})` : "Default"],
    ...choices.map(({ value, label }): [string, string] => [value, label]),
  ];
}

function roleAt(index: number): string {
  return ["Baseline", "Candidate"][index] ?? `Alternative ${index - 1}`;
}

// Where every trial starts. The facts are the adapter's, under the adapter's labels.
import { WORKING_TREE } from "../../src/evidence/draft";
import type { DraftPreview } from "../../src/evidence/preview";
import { Chooser, Row } from "./fields";
import type { FormProps } from "./form";
import { pick } from "./host";

const SESSION_START = "";

const START_WORDS = {
  verified: "The session's start",
  recorded: "The session's recorded start",
  guess: "The session's start (a guess)",
};

export function CheckpointRow({ form, change, preview }: FormProps & { preview?: DraftPreview }) {
  const reference = form.reference && preview?.reference;
  const start = reference && reference.start !== "unknown" ? reference.start : undefined;
  const choices: [string, string][] = [
    [WORKING_TREE, "Working tree"],
    ["HEAD", "HEAD"],
  ];
  if (start) choices.unshift([SESSION_START, START_WORDS[start]]);

  const checkpoint = preview?.definition?.checkpoint;
  const shown = checkpoint?.preview ?? (form.at ? undefined : reference?.checkpoint);
  const facts = shown ? [shown.resource, shown.revision, shown.history ?? []].flat() : [];
  return (
    <Row label="Checkpoint">
      <div class="inline checkpoint">
        <Chooser
          label="Checkpoint"
          value={form.at ?? (start ? SESSION_START : WORKING_TREE)}
          choices={choices}
          unlisted={form.at?.replace(/^([\da-f]{10})[\da-f]{30,}$/, "$1")}
          pickers={{ "A commit, branch or tag…": () => pick("revision") }}
          onChange={(at) => change({ at: at || undefined })}
        />
        <dl class="facts">
          {facts.map(({ label, value }) => (
            <div key={label}>
              <dt class="muted">{label}</dt>
              <dd class="truncate" title={value}>
                {value}
              </dd>
            </div>
          ))}
        </dl>
      </div>
    </Row>
  );
}

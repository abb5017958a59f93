// How a call and a relation look, wherever they appear.
import type { Row } from "../../../src/trace/align";
import type { ToolKind } from "../../../src/trace/events";
import { resourceTypeOf } from "../../../src/trace/resources";
import type { Call } from "../../../src/trace/trace";
import { Icon } from "../../controls";

const KIND_ICONS: Record<ToolKind, string> = {
  read: "file",
  edit: "edit",
  delete: "trash",
  move: "arrow-right",
  search: "search",
  execute: "terminal",
  think: "checklist",
  fetch: "globe",
  switch_mode: "settings",
  other: "tools",
};

export const RELATIONS: Record<Row["relation"], { sign: string; words: string; basis: string }> = {
  exact: { sign: "=", words: "exact", basis: "The same call with the same arguments" },
  "same-resource": {
    sign: "≈",
    words: "same resource",
    basis: "The same file, pattern or command, with other arguments",
  },
  "same-tool": { sign: "~", words: "same tool", basis: "The same tool, on something else" },
  none: { sign: "≠", words: "none", basis: "The other run has no matching call here" },
};

/** A row has room for one line, and laying out more would only cost time. */
const LABEL_LENGTH = 300;

export function CallLabel({ call, marked }: { call: Call; marked?: boolean }) {
  const subject = (call.resource ?? call.title ?? "").slice(0, LABEL_LENGTH);
  return (
    <span class="call-label" title={`${call.tool} ${subject}`}>
      <Icon name={KIND_ICONS[call.kind]} />
      <span class={subject ? "tool truncate" : "truncate"}>{call.tool}</span>
      <Subject
        text={subject}
        isPath={resourceTypeOf(call) === "file" && call.resource !== undefined}
        marked={marked}
      />
      {call.editedPaths.length > 1 && <span class="muted">+{call.editedPaths.length - 1}</span>}
      {call.outside && <Icon name="warning" tone="warning" label="Outside the trial" />}
      {call.status === "failed" && <Icon name="error" tone="bad" label="Failed" />}
      {call.status === "running" && <Icon name="loading" label="Running" />}
      {call.status === "unfinished" && <Icon name="circle-slash" tone="muted" label="No result" />}
    </span>
  );
}

/** A path that does not fit loses its start, and anything else its end. */
export function Subject({
  text,
  isPath,
  marked,
}: {
  text: string;
  isPath: boolean;
  marked?: boolean;
}) {
  return (
    <code class="truncate" dir={isPath ? "rtl" : undefined} data-marked={marked ? "" : undefined}>
      <bdi dir="ltr">{text}</bdi>
    </code>
  );
}

export function RelationLabel({ relation }: { relation?: Row["relation"] }) {
  if (!relation) return <span class="relation" title="Not aligned yet" />;
  const { sign, words, basis } = RELATIONS[relation];
  return (
    <span class="relation" data-relation={relation} title={basis}>
      <b aria-hidden="true">{sign}</b>
      <span>{words}</span>
    </span>
  );
}

export function firstLineOf(text: string): string {
  return text.trimStart().slice(0, LABEL_LENGTH).replace(/\s+/g, " ");
}

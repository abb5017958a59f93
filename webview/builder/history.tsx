// The history picker. It knows only opaque ids and the labels that adapters give.
import { useEffect, useState } from "preact/hooks";
import type { HistoryChoice } from "../../src/evidence/draft";
import type { HistorySource } from "../../src/evidence/history";
import type { BuilderStatus } from "../../src/protocol/builder";
import { Button, Dropdown, Icon, IconButton, LinkButton, Notice, TextField } from "../controls";
import { Hint, Row } from "./fields";
import type { FormProps } from "./form";
import { post } from "./host";

/** The filter reaches the rest. */
const LIST_LENGTH = 100;
const TURN_LENGTH = 70;
const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

interface Props extends FormProps {
  status: BuilderStatus;
  isPicking: boolean;
  onPicking: (isPicking: boolean) => void;
  /** Present while the request differs from the session's. */
  onRestore?: () => void;
}

const resolve = (choice: HistoryChoice) => post({ type: "resolve-history", choice });

export function SessionRow({ form, change, status, isPicking, onPicking, onRestore }: Props) {
  const { resolution, history, preview } = status;
  const { reference: choice } = form;
  const reference = preview?.reference;
  const turns = (reference?.turns ?? []).map((text, index) => ({
    value: index + 1,
    label: `Turn ${index + 1}: ${text.slice(0, TURN_LENGTH)}`,
  }));
  return (
    <Row label="Session">
      {choice && (
        <div class="line session">
          <Icon name="history" />
          <span class="truncate" title={reference?.label}>
            {reference?.label ?? "A past session"}
          </span>
          {turns.length > 1 && (
            <Dropdown
              // A turn that fails to resolve leaves the earlier one chosen.
              key={resolution.state === "failed"}
              label="Turn"
              value={choice.turn ?? 1}
              choices={turns}
              onChange={(turn) => resolve({ ...choice, turn })}
            />
          )}
          <LinkButton onClick={() => onPicking(!isPicking)}>
            {isPicking ? "Keep this session" : "Change session"}
          </LinkButton>
          <IconButton
            icon="close"
            label="Remove the Reference"
            onClick={() => change({ reference: undefined })}
          />
        </div>
      )}
      {isPicking && <Picker history={history} />}
      {resolution.state === "resolving" && <Waiting>Reading the session…</Waiting>}
      {resolution.state === "failed" && <Notice kind="error">{resolution.message}</Notice>}
      {onRestore && (
        <Notice kind="info">
          The request was edited, so this is a New Request Compare, with the session as context.{" "}
          <LinkButton onClick={onRestore}>Restore the request</LinkButton>
        </Notice>
      )}
    </Row>
  );
}

function Picker({ history }: Pick<BuilderStatus, "history">) {
  const [filter, setFilter] = useState("");
  useEffect(() => post({ type: "list-history" }), []);
  return (
    <>
      <div class="line">
        <TextField
          label="Filter sessions"
          icon="search"
          placeholder="Filter this repository's past sessions"
          value={filter}
          onChange={setFilter}
        />
        <Button secondary onClick={() => post({ type: "import-history" })}>
          Import File…
        </Button>
      </div>
      {history.state === "loading" && <Waiting>Looking for sessions…</Waiting>}
      {history.state === "listed" && <Sessions sources={history.sources} filter={filter} />}
      {history.state === "failed" && (
        <Notice kind="error">
          {history.message}{" "}
          <LinkButton onClick={() => post({ type: "list-history" })}>Try again</LinkButton>
        </Notice>
      )}
    </>
  );
}

function Sessions({ sources, filter }: { sources: HistorySource[]; filter: string }) {
  const all = sources
    .flatMap(({ adapterId, label, items }) => items.map((item) => ({ ...item, adapterId, label })))
    .sort((a, b) => (b.occurredAt ?? 0) - (a.occurredAt ?? 0));
  const words = filter.toLowerCase().split(/\s+/);
  const matching = all.filter(({ title, label, detail = "" }) => {
    const text = `${title} ${label} ${detail}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
  return (
    <>
      {matching.length > 0 && (
        <ul class="sessions" aria-label="Past sessions">
          {matching.slice(0, LIST_LENGTH).map(({ adapterId, id, ...item }) => (
            <li key={`${adapterId} ${id}`}>
              <button type="button" onClick={() => resolve({ adapterId, itemId: id })}>
                <span class="truncate">{item.title}</span>
                <span class="truncate muted">
                  {[item.label, item.detail, item.occurredAt && TIME.format(item.occurredAt)]
                    .filter(Boolean)
                    .join(" · ")}
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {all.length === 0 && <Hint>No past session was found. You can import a session's file.</Hint>}
      {all.length > 0 && matching.length === 0 && <Hint>No session matches the filter.</Hint>}
      {matching.length > LIST_LENGTH && (
        <Hint>
          The newest {LIST_LENGTH} of {matching.length}. The filter finds the others.
        </Hint>
      )}
      {sources.map(
        ({ adapterId, label, problem }) =>
          problem && (
            <Notice key={adapterId} kind="warning">
              {label}: {problem}
            </Notice>
          ),
      )}
    </>
  );
}

function Waiting({ children }: { children: string }) {
  return (
    <p class="line muted" role="status">
      <Icon name="loading" /> {children}
    </p>
  );
}

// Small pieces that several views use.
import type { ComponentChildren } from "preact";
import type { Attempt, Comparison } from "../../src/evidence/comparison";
import { outcomeOf } from "../../src/evidence/outcome";
import { OUTCOME_LOOKS, trialWords, type Look } from "../../src/protocol/looks";
import { Icon } from "../controls";
import { shortNameOf, type TracedRun } from "./runs";

/** How a trial stands. Without an attempt, it has not started. */
export function trialLook(comparison: Comparison, attempt?: Attempt): Look & { words: string } {
  if (!attempt) return { icon: "circle-small", tone: "muted", words: "not started" };
  if (attempt.permissions.some(({ decision }) => !decision)) {
    return { icon: "bell-dot", tone: "warning", words: "waiting for your answer" };
  }
  const outcome = outcomeOf(comparison, attempt);
  const look = outcome ? OUTCOME_LOOKS[outcome.classification] : { icon: "loading" };
  return { ...look, words: trialWords(comparison, attempt) };
}

export function Labelled({ look, children }: { look: Look; children: ComponentChildren }) {
  return (
    <span class="labelled">
      <Icon name={look.icon} tone={look.tone} />
      <span>{children}</span>
    </span>
  );
}

/** Only a run's card gives its full name. */
export function RunName({ run, full }: { run: TracedRun; full?: boolean }) {
  return (
    <span class="run-name truncate" title={`${run.role}: ${run.label}`}>
      {full ? (
        <>
          <b>{run.role}</b> {run.label}
        </>
      ) : (
        shortNameOf(run)
      )}
    </span>
  );
}

interface SectionProps {
  title: string;
  /** Says how to read it, or what it cannot show. */
  note?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Section({ title, note, actions, children }: SectionProps) {
  return (
    <section class="section" aria-label={title}>
      <div class="section-head">
        <h2>{title}</h2>
        {note && <p class="muted">{note}</p>}
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export type Fact = [label: string, value: ComponentChildren];

/** A fact with no value is left out. */
export function Facts({ facts }: { facts: Fact[] }) {
  return (
    <dl class="facts-list">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt class="muted">{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** Undefined for an empty list, so that a fact made of it is left out. */
export function stacked(items: readonly ComponentChildren[]) {
  const present = items.filter(Boolean);
  if (present.length === 0) return undefined;
  return (
    <ul class="stack">
      {present.map((item, place) => (
        <li key={place}>{item}</li>
      ))}
    </ul>
  );
}

export function code(text: string | undefined) {
  return text ? <code>{text}</code> : undefined;
}

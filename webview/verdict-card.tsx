// A verdict as every page leads with it: its status, one sentence, and then its caveats.
import type { ComponentChildren } from "preact";
import { STATUS_WORDS } from "../src/evidence/compare-set";
import type { Conclusion } from "../src/evidence/conclusion";
import { STATUS_LOOKS } from "../src/protocol/looks";
import { Icon } from "./controls";
import "./verdict-card.css";

interface VerdictCardProps extends Pick<Conclusion, "status" | "headline" | "notes"> {
  /** What it is a verdict on. */
  about: string;
  action?: ComponentChildren;
  /** Trials are still coming in. */
  isOpen?: boolean;
  isMinor?: boolean;
}

export function VerdictCard(props: VerdictCardProps) {
  const { status, headline, notes, about, action, isOpen, isMinor } = props;
  const { icon, tone } = isOpen ? { icon: "loading", tone: undefined } : STATUS_LOOKS[status];
  const words = isOpen ? "So far" : STATUS_WORDS[status];
  return (
    <article class="verdict" data-tone={tone} data-minor={isMinor ? "" : undefined}>
      <p class="verdict-head">
        <b>
          <Icon name={icon} tone={tone} /> {words}
        </b>
        <span class="muted">{about}</span>
        {action}
      </p>
      <h2>{headline}</h2>
      {notes.length > 0 && <p class="muted">{notes.join(" ")}</p>}
    </article>
  );
}

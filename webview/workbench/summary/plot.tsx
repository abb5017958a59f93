// Plots are rows of marks placed by percent, so they follow the theme and the page's width.
import type { ComponentChildren } from "preact";

interface PlotRowProps {
  name: ComponentChildren;
  /** The row's figure in words. No reader needs the marks to learn it. */
  figure: ComponentChildren;
  children?: ComponentChildren;
}

export function PlotRow({ name, figure, children }: PlotRowProps) {
  return (
    <div class="plot-row">
      {name}
      <div class="track">{children}</div>
      <span class="figure">{figure}</span>
    </div>
  );
}

/** Labels spread evenly from one end of the track to the other. */
export function Axis({ ticks }: { ticks: string[] }) {
  return (
    <div class="plot-row axis muted" aria-hidden="true">
      <div>
        {ticks.map((tick) => (
          <span key={tick}>{tick}</span>
        ))}
      </div>
    </div>
  );
}

/** All three run from 0 to 1 along the track. */
export function IntervalMark({ low, at, high }: Record<"low" | "at" | "high", number>) {
  return (
    <>
      <i class="interval" style={{ left: along(low), width: along(high - low) }} />
      <i class="estimate" style={{ left: along(at) }} />
    </>
  );
}

export function along(share: number): string {
  return `${share * 100}%`;
}

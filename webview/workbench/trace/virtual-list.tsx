// A list box that renders only the rows in view, all of one height.
import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  Virtualizer,
} from "@tanstack/virtual-core";
import type { ComponentChildren, TargetedKeyboardEvent, TargetedMouseEvent } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useView } from "../view";

const ROW_HEIGHT = 24;

interface VirtualListProps {
  label: string;
  count: number;
  selected?: number;
  /** Keeps the end in view as rows are added, for as long as the reader stays there. */
  follows?: boolean;
  renderRow: (place: number) => ComponentChildren;
  onSelect: (place: number) => void;
  /** A click, with what it hit, or Enter. */
  onOpen: (place: number, clicked?: Element) => void;
}

export function VirtualList(props: VirtualListProps) {
  const { label, count, selected, renderRow, onSelect, onOpen } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer(scroller, count, props.follows ?? false);
  const height = virtualizer.scrollRect?.height ?? 0;
  const rows = virtualizer.getVirtualItems();

  // The reader's choices and the inspector's opening keep the selection in sight. Rows that arrive
  // above it do not, or a live trace would pull the list away from where the reader scrolled.
  const [view] = useView();
  useLayoutEffect(() => {
    if (selected !== undefined && height > 0) virtualizer.scrollToIndex(selected);
  }, [view, height, selected === undefined]);

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.ctrlKey || event.metaKey || event.altKey || count === 0) return;
    const page = Math.max(1, Math.floor(height / ROW_HEIGHT) - 1);
    const from = selected ?? -1;
    const places: Record<string, number> = {
      ArrowDown: from + 1,
      ArrowUp: from - 1,
      PageDown: from + page,
      PageUp: from - page,
      Home: 0,
      End: count - 1,
    };
    const place = places[event.key];
    if (place !== undefined) onSelect(Math.max(0, Math.min(place, count - 1)));
    else if (event.key === "Enter" && selected !== undefined) onOpen(selected);
    else return;
    event.preventDefault();
  }

  function onClick(place: number, { target }: TargetedMouseEvent<HTMLElement>) {
    onSelect(place);
    onOpen(place, target instanceof Element ? target : undefined);
  }

  return (
    <div
      ref={scroller}
      class="virtual-list"
      role="listbox"
      aria-label={label}
      aria-activedescendant={
        rows.some(({ index }) => index === selected) ? `${id}-${selected ?? 0}` : undefined
      }
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div role="presentation" style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {rows.map(({ index, start }) => (
          <div
            key={index}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === selected}
            aria-posinset={index + 1}
            aria-setsize={count}
            style={{ top: `${start}px`, height: `${ROW_HEIGHT}px` }}
            onClick={(event) => onClick(index, event)}
          >
            {renderRow(index)}
          </div>
        ))}
      </div>
    </div>
  );
}

function useVirtualizer(
  scroller: { current: HTMLElement | null },
  count: number,
  follows: boolean,
) {
  const [, render] = useState({});
  const options = {
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    anchorTo: follows ? ("end" as const) : ("start" as const),
    followOnAppend: follows,
    observeElementRect,
    observeElementOffset,
    scrollToFn: elementScroll,
    onChange: () => render({}),
  };
  const [virtualizer] = useState(() => new Virtualizer<HTMLElement, HTMLElement>(options));
  virtualizer.setOptions(options);
  useLayoutEffect(() => virtualizer._didMount(), []);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}

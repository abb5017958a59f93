import { useLayoutEffect, useState } from "preact/hooks";

/** A value that outlives the components that show it, and knows whether any does. */
export class Watched<Value> {
  private readonly watchers = new Set<() => void>();

  constructor(public value: Value) {}

  get isWatched(): boolean {
    return this.watchers.size > 0;
  }

  set(value: Value): void {
    this.value = value;
    for (const notify of this.watchers) notify();
  }

  watch(notify: () => void): () => void {
    this.watchers.add(notify);
    return () => void this.watchers.delete(notify);
  }
}

export function useWatched<Value>(watched: Watched<Value> | undefined): Value | undefined {
  const [, render] = useState({});
  useLayoutEffect(() => watched?.watch(() => render({})), [watched]);
  return watched?.value;
}

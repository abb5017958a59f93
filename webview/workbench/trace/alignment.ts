// Aligns two traces a few milliseconds at a time, so that rows show and scroll before it is done.
import { useLayoutEffect } from "preact/hooks";
import { alignInSteps, type Pair } from "../../../src/trace/align";
import type { Call } from "../../../src/trace/trace";
import type { LoadedTrace } from "../traces";
import { useWatched, Watched } from "../watched";

/** The pairs among these calls, which may be only the start of each trace. */
export interface Alignment {
  left: Call[];
  right: Call[];
  pairs: Pair[];
}

type Calls = Omit<Alignment, "pairs">;

const SLICE_MS = 4;
const UNALIGNED: Alignment = { left: [], right: [], pairs: [] };

class Aligner extends Watched<Alignment> {
  private wanted: Calls = UNALIGNED;
  private work?: Calls & { steps: ReturnType<typeof alignInSteps> };
  private isPaused = false;

  /** Work under way is finished first, or a live trace could keep it from ever finishing. */
  align(calls: Calls): void {
    this.wanted = calls;
    if (!this.isPaused) this.advance();
  }

  private advance(): void {
    this.isPaused = false;
    const deadline = performance.now() + SLICE_MS;
    while (this.isWatched && !covers(this.value, this.wanted)) {
      if (performance.now() > deadline) {
        this.isPaused = true;
        afterOtherTasks(() => this.advance());
        return;
      }
      const { left, right } = this.work ?? this.wanted;
      this.work ??= { left, right, steps: alignInSteps(left, right) };
      const step = this.work.steps.next();
      if (!step.done) continue;
      this.work = undefined;
      this.set({ left, right, pairs: step.value });
    }
  }
}

/** A timer would wait four milliseconds each time, and a whole second in a hidden tab. */
function afterOtherTasks(work: () => void): void {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    work();
  };
  port2.postMessage(undefined);
}

const aligners = new Map<string, Aligner>();

/** `key` names the two traces, so that coming back to them finds the work done. */
export function useAlignment(key: string, left: LoadedTrace, right: LoadedTrace): Alignment {
  const aligner = aligners.get(key) ?? new Aligner(UNALIGNED);
  aligners.set(key, aligner);
  const alignment = useWatched(aligner) ?? UNALIGNED;
  // While long traces load, only their first batches are aligned: the rest would be done twice.
  const loading = left.progress === "loading" || right.progress === "loading";
  const waits = loading && alignment.left.length > 0 && alignment.right.length > 0;
  useLayoutEffect(() => {
    if (!waits) aligner.align({ left: left.calls, right: right.calls });
  }, [aligner, left.calls, right.calls, waits]);
  return alignment;
}

export function covers(alignment: Calls, { left, right }: Calls): boolean {
  return alignment.left === left && alignment.right === right;
}

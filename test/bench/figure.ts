export type Size = "small" | "usual" | "large";

/** One measurement beside its baseline, which was measured in the same run. */
export interface Figure {
  work: string;
  unit: "ms" | "MB";
  ours: number;
  baseline: number;
  baselineName: string;
}

/** Milliseconds that `work` takes. */
export async function timed(work: () => unknown) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

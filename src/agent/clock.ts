// A trial's time, which stands still while the agent waits for a person.

export interface Clock {
  elapsedMs: () => number;
  /** Stands still until `wait` settles. Waits may overlap. */
  pausedDuring: <Value>(wait: Promise<Value>) => Promise<Value>;
  stop: () => void;
}

export function startClock(limitMs: number, onLimit: () => void): Clock {
  let banked = 0;
  let since = 0;
  let holds = 1;
  let timer: NodeJS.Timeout | undefined;
  const elapsedMs = () => banked + (holds === 0 ? performance.now() - since : 0);
  const hold = () => {
    banked = elapsedMs();
    holds += 1;
    clearTimeout(timer);
  };
  const run = () => {
    holds -= 1;
    if (holds > 0) return;
    since = performance.now();
    timer = setTimeout(onLimit, limitMs - banked);
  };
  run();
  return {
    elapsedMs,
    pausedDuring(wait) {
      hold();
      return wait.finally(run);
    },
    stop: hold,
  };
}

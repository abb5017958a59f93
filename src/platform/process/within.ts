/** What `work` comes to, or undefined if the time runs out or `signal` aborts first. */
export function within<Value>(
  work: Promise<Value>,
  timeoutMs: number | undefined,
  signal?: AbortSignal,
): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const stopWaiting = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stopWaiting);
      resolve(undefined);
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(stopWaiting, timeoutMs);
    signal?.addEventListener("abort", stopWaiting);
    void work.then(resolve, reject).then(stopWaiting);
    if (signal?.aborted) stopWaiting();
  });
}

/** What `work` comes to. Rejects with the signal's reason if that aborts first. */
export async function unlessAborted<Value>(
  work: Promise<Value>,
  signal: AbortSignal,
): Promise<Value> {
  await within(work, undefined, signal);
  signal.throwIfAborted();
  return work;
}

/**
 * A short key that is equal for equal JSON values, whatever the order of their keys, after each
 * string has gone through `adapt`. A call keeps this in place of its arguments, which can be whole
 * files. It has 64 bits and is not cryptographic, since the webview has no synchronous digest.
 */
export function fingerprint(value: unknown, adapt: (text: string) => string): string {
  const state = Int32Array.of(0x811c9dc5, 0x2545f491);
  // A stack, because a recorded value may nest deeper than calls can.
  const pending = [value];
  while (pending.length > 0) {
    const item = pending.pop();
    if (typeof item === "string") absorb(state, 1, adapt(item));
    else if (typeof item !== "object" || item === null) absorb(state, 2, String(item));
    else if (Array.isArray(item)) {
      absorb(state, 3, String(item.length));
      for (const element of item) pending.push(element);
    } else {
      const entries = Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1));
      absorb(state, 4, String(entries.length));
      for (const [key, field] of entries) pending.push(key, field);
    }
  }
  const [low = 0, high = 0] = state;
  return `${(low >>> 0).toString(36)}-${(high >>> 0).toString(36)}`;
}

function absorb(state: Int32Array, tag: number, text: string): void {
  let low = Math.imul((state[0] ?? 0) ^ tag, 0x01000193);
  let high = Math.imul((state[1] ?? 0) ^ text.length, 0x5bd1e995);
  for (let index = 0; index < text.length; index += 2) {
    const next = index + 1 < text.length ? text.charCodeAt(index + 1) : 0;
    const units = text.charCodeAt(index) | (next << 16);
    low = Math.imul(low ^ units, 0x9e3779b1);
    high = Math.imul(high ^ units, 0x85ebca6b);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  state[0] = low;
  state[1] = high;
}

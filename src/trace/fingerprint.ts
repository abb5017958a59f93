import { isFields } from "./fields";

const LETTER_A = 0x61;
const letters = new Array<number>(16).fill(LETTER_A);

/**
 * A short key that is equal for equal JSON values, whatever the order of their keys, after each
 * string has gone through `adapt`. A call keeps this in place of its arguments, which can be whole
 * files. It has 64 bits and is not cryptographic, since the webview has no synchronous digest.
 */
export function fingerprint(value: unknown, adapt: (text: string) => string): string {
  const state = { low: 0x011c9dc5, high: 0x2545f491 };
  // A stack, because a recorded value may nest deeper than calls can.
  const pending = [value];
  while (pending.length > 0) {
    const item = pending.pop();
    if (typeof item === "string") absorb(state, 1, adapt(item));
    else if (Array.isArray(item)) {
      absorb(state, 2, String(item.length));
      for (const element of item) pending.push(element);
    } else if (isFields(item)) {
      const keys = Object.keys(item).sort();
      absorb(state, 3, keys.join("\0"));
      for (const key of keys) pending.push(item[key]);
    } else absorb(state, 4, String(item));
  }
  // Several times quicker than writing the numbers out.
  for (let place = 0; place < 8; place++) {
    letters[place] = LETTER_A + ((state.low >>> (4 * place)) & 15);
    letters[place + 8] = LETTER_A + ((state.high >>> (4 * place)) & 15);
  }
  return String.fromCharCode(...letters);
}

function absorb(state: { low: number; high: number }, tag: number, text: string): void {
  let low = Math.imul(state.low ^ tag, 0x01000193);
  let high = Math.imul(state.high ^ text.length, 0x5bd1e995);
  for (let index = 0; index < text.length; index += 2) {
    const next = index + 1 < text.length ? text.charCodeAt(index + 1) : 0;
    const units = text.charCodeAt(index) | (next << 16);
    low = Math.imul(low ^ units, 0x9e3779b1);
    high = Math.imul(high ^ units, 0x85ebca6b);
    low ^= low >>> 15;
    high ^= high >>> 13;
  }
  state.low = low;
  state.high = high;
}

// Keeps the start and the end of output of any length, without cutting through a secret.
import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../evidence/limits";

export type Redact = (text: string) => string;

/** Longer than any secret. Half a secret is not recognised, so this much around a cut is dropped. */
export const SECRET_MARGIN = 8192;

export interface Output {
  add: (text: string) => void;
  /** Redacted, without terminal colours, and with a note where the middle was left out. */
  text: () => string;
}

export function boundedOutput(redact: Redact, limit: number = LIMITS.outputBytes): Output {
  const kept = Math.floor(limit / 2) + SECRET_MARGIN;
  const clean = (text: string) => redact(stripVTControlCharacters(text));
  let head = "";
  let tail = "";
  let length = 0;
  return {
    add(text) {
      const room = kept - head.length;
      head += text.slice(0, room);
      tail += text.slice(room);
      if (tail.length > 4 * kept) tail = tail.slice(-kept);
      length += text.length;
    },
    text() {
      if (length <= 2 * kept) return shorten(clean(head + tail), limit);
      const start = clean(head).slice(0, -SECRET_MARGIN);
      return joinAroundGap(start, clean(tail.slice(-kept)).slice(SECRET_MARGIN), length);
    },
  };
}

/** For text that is already redacted. */
export function shorten(text: string, limit: number = LIMITS.outputBytes): string {
  if (text.length <= limit) return text;
  return joinAroundGap(text.slice(0, limit / 2), text.slice(-limit / 2), text.length);
}

function joinAroundGap(start: string, end: string, length: number): string {
  return `${start}\n[${length - start.length - end.length} characters left out]\n${end}`;
}

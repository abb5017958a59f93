// Keeps the start and the end of output of any length, without cutting through a secret.
import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../evidence/limits";

export type Redact = (text: string) => string;

/** Longer than any secret. Half a secret is not recognised, so this much around a cut is dropped. */
export const SECRET_MARGIN = 8192;

export interface Output {
  add: (text: string) => void;
  /** Redacted, with a note where the middle was left out. */
  text: () => string;
}

/** For what a program prints. Colours go first, since one may begin in the middle of a secret. */
export function boundedOutput(redact: Redact, limit: number = LIMITS.outputBytes): Output {
  return collector((text) => redact(stripVTControlCharacters(text)), limit);
}

/** Redacts as `redact` does, and also leaves out the middle of a long text. */
export function bounding(redact: Redact): Redact {
  return (text) => {
    const output = collector(redact, LIMITS.outputBytes);
    output.add(text);
    return output.text();
  };
}

function collector(redact: Redact, limit: number): Output {
  const half = Math.floor(limit / 2);
  const kept = half + SECRET_MARGIN;
  let head = "";
  let tail = "";
  let length = 0;
  const aroundGap = (start: string, end: string, whole: number) =>
    `${start}\n[${whole - start.length - end.length} characters left out]\n${end}`;
  return {
    add(text) {
      const room = kept - head.length;
      head += text.slice(0, room);
      tail += text.slice(room);
      if (tail.length > 4 * kept) tail = tail.slice(-kept);
      length += text.length;
    },
    text() {
      if (length > 2 * kept) {
        const start = redact(head).slice(0, -SECRET_MARGIN);
        return aroundGap(start, redact(tail.slice(-kept)).slice(SECRET_MARGIN), length);
      }
      const text = redact(head + tail);
      if (text.length <= limit) return text;
      return aroundGap(text.slice(0, half), text.slice(-half), text.length);
    },
  };
}

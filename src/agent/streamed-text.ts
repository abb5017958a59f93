// Text that arrives in pieces may split a secret, and no piece on its own shows one. So pieces are
// joined before they are redacted, and never stored as they came.
import { LIMITS } from "../evidence/limits";
import { SECRET_MARGIN, type Redact } from "../platform/process/output";
import { fieldsOf, isFields } from "../trace/fields";
import { endsInsidePrivateKey } from "./redaction";

export interface TextStream {
  /** The redacted text that is now safe to pass on. */
  add: (piece: string) => string;
  /** The rest. */
  flush: () => string;
}

export function redactedStream(redact: Redact): TextStream {
  let held = "";
  const release = (length: number) => {
    const text = held.slice(0, length);
    held = held.slice(length);
    return text;
  };
  return {
    add(piece) {
      held += piece;
      if (held.length > 2 * SECRET_MARGIN) {
        // A line this long is passed on in parts, where cutting it hides no secret from view.
        const cut = held.length - SECRET_MARGIN;
        const isSafe = redact(held.slice(0, cut)) + redact(held.slice(cut)) === redact(held);
        return isSafe || held.length > LIMITS.outputBytes ? redact(release(cut)) : "";
      }
      const lineEnd = piece.includes("\n") ? held.lastIndexOf("\n") + 1 : 0;
      return endsInsidePrivateKey(held.slice(0, lineEnd)) ? "" : redact(release(lineEnd));
    },
    flush: () => redact(release(held.length)),
  };
}

/** A frame in which pieces of a message, or of a running call's output, give only their length. */
export function withoutPieces(frame: object): object {
  const params = fieldsOf(fieldsOf(frame).params);
  const update = fieldsOf(params.update);
  const kind = String(update.sessionUpdate);
  const isRunning =
    kind === "tool_call_update" && !/^(completed|failed)$/.test(String(update.status));
  const pieces = { ...update };
  if (kind.endsWith("_chunk") || isRunning) {
    pieces.content = lengthsIn(update.content, "text");
    pieces.rawOutput = lengthsIn(update.rawOutput);
  }
  pieces._meta = lengthsIn(update._meta, "data");
  return params.update ? { ...frame, params: { ...params, update: pieces } } : frame;
}

/** Replaces the strings that are named `only`, or else all of them. */
function lengthsIn(value: unknown, only?: string, name?: string): unknown {
  if (typeof value === "string" && (!only || name === only)) return `[${value.length} characters]`;
  if (Array.isArray(value)) return value.map((item) => lengthsIn(item, only, name));
  if (!isFields(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, lengthsIn(item, only, key)]),
  );
}

import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

export function digest(content: Uint8Array | string): string {
  return `sha256:${sha256(content)}`;
}

/** The digest of a value's canonical JSON, in which the order of keys does not matter. */
export function digestOfValue(value: object): string {
  return digest(stringify(value));
}

// File names need not be UTF-8. The bytes of one that is not travel as lone surrogates, so that a
// name which git has printed is the same name when it is given back.
import { isUtf8 } from "node:buffer";

const SURROGATES = 0xdc00;

export function textOf(output: Buffer): string {
  if (isUtf8(output)) return output.toString();
  return output.toString("latin1").replace(/[\x80-\xff]+/g, (run) => {
    const bytes = Buffer.from(run, "latin1");
    if (isUtf8(bytes)) return bytes.toString();
    return Array.from(bytes, (byte) => String.fromCharCode(SURROGATES + byte)).join("");
  });
}

export function bytesOf(input: string | Uint8Array = ""): Uint8Array {
  if (typeof input !== "string") return input;
  const parts = input.split(/([\udc80-\udcff])/u);
  return Buffer.concat(
    parts.map((part, index) =>
      index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - SURROGATES),
    ),
  );
}

/** A path or a setting as git reads one between double quotes. */
export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

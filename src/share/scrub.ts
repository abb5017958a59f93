// Takes secrets and home paths out of whatever leaves this machine.
import { isUtf8 } from "node:buffer";
import { homedir } from "node:os";
import escapeRegExp from "escape-string-regexp";
import { redactorFor, redactValue } from "../agent/redaction";
import type { Comparison } from "../evidence/comparison";
import type { Bundle } from "../platform/bundle";
import { redactorOf } from "../runner/environment";
import type { Project } from "../runner/project";

export type Scrub = (text: string) => string;

/** Also knows the secrets of the files, such as .env, that were copied into the trials. */
export async function scrubberFor({ repository }: Project, { definition }: Comparison) {
  return scrubber(await redactorOf(repository.root, definition.copy));
}

export function scrubber(redact: Scrub = redactorFor(process.env)): Scrub {
  const homes = homePattern(homedir());
  return (text) => redact(text).replace(homes, "~");
}

/** A file that holds nothing to take out keeps its exact bytes. */
export function scrubFiles(files: Bundle, scrub: Scrub): Bundle {
  const entries = [...files].map(([path, file]) => {
    const bytes = Buffer.from(file.content);
    // Latin-1 maps each byte to one character and back, so files in any encoding stay intact.
    const encoding = isUtf8(bytes) ? "utf8" : "latin1";
    const text = bytes.toString(encoding);
    const parts = path.endsWith(".jsonl") ? text.split("\n") : [text];
    const clean = parts.map((part) =>
      /\.jsonl?$/.test(path) ? scrubJson(part, scrub) : scrub(part),
    );
    return [path, { ...file, content: Buffer.from(clean.join("\n"), encoding) }] as const;
  });
  return new Map(entries);
}

/** Value by value, since escapes hide a secret from the scrubber and quotes must stay paired. */
function scrubJson(text: string, scrub: Scrub): string {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return scrub(text);
  }
  const clean = JSON.stringify(redactValue(value, scrub));
  return clean === JSON.stringify(value) ? text : clean;
}

/** A past session may come from another machine, so the usual places of any home count too. */
const ANY_HOME = String.raw`(?:/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+)[^\s\\/"'<>:*?|]+(?=[\\/])`;

function homePattern(home: string): RegExp {
  const parts = home.split(/[\\/]/).map(escapeRegExp);
  // Agents name their folders for a project after its path, with dashes for the separators.
  const own = parts.some(Boolean) ? [parts.join(String.raw`[\\/]+`), parts.join("-")] : [];
  const patterns = [...own.map((pattern) => String.raw`${pattern}(?!\w)`), ANY_HOME];
  return new RegExp(String.raw`(?<![\w.~-])(?:${patterns.join("|")})`, "g");
}

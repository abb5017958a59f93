// What a .harness file declares, with the place of every word that an error may point at.
import { InputError } from "../../platform/errors";

export interface Word {
  text: string;
  line: number;
  column: number;
}

export interface Agent {
  name: Word;
  skills: Word[];
  tools: Word[];
  servers: Word[];
}

export type Flow =
  { style: "session"; agent: Word } | { style: "program" } | { style: "state-machine" };

export type Declaration = { name: Word } & (
  | { kind: "skill"; source?: Word; description?: Word }
  | { kind: "tool" }
  | { kind: "mcp" }
  | { kind: "workflow"; flow: Flow }
  | { kind: "harness"; workflow: Word; agents: Agent[] }
  | { kind: "runtime"; adapter: Word }
  | { kind: "deployment"; harness: Word; runtime: Word }
);

export type Declared<Kind> = Extract<Declaration, { kind: Kind }>;

export interface HarnessFile {
  path: string;
  declarations: Declaration[];
}

/** In the form that terminals and editors turn into a link. */
export function errorAt(path: string, place: Omit<Word, "text">, message: string): InputError {
  return new InputError(`${path}:${place.line}:${place.column}: ${message}`);
}

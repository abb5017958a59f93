// Gives a tool call the facts that belong to no agent and no worktree. Live ACP calls and every
// session reader come through here, which is why the same story gives the same calls.
import type { CallFacts, Edit, ToolKind } from "./events";
import { excerpt, fieldsOf, listOf, stringOf, type Fields } from "./fields";
import { fingerprint } from "./fingerprint";
import { changedLines, editsOfPatch } from "./patches";
import { isWindowsPath, placeOf, portableText, type Roots } from "./roots";
import { afterChangeOfFolder, farPathsIn, lookupOf, scriptOf } from "./shell";
import { argumentsOf, kindOf, understand, type Operation } from "./tools";

export type { Roots };

export interface RawCall {
  toolName: string;
  kind?: ToolKind;
  /** Stands in for the command or the pattern where an agent sends no input. */
  title?: string;
  input?: unknown;
  locations?: readonly (string | { path: string })[];
  edits?: readonly Edit[];
}

/** A command can hold a whole file. The call's `input` keeps all of it. */
const LABEL_LENGTH = 2000;

export function callFactsOf(call: RawCall, roots: Roots): CallFacts {
  let outside: true | undefined;
  const place = (path: string, from?: string) => {
    const found = placeOf(path, roots, from);
    if (found.outside) outside = true;
    return excerpt(found.path, LABEL_LENGTH);
  };
  const reading = read(call, { roots, place });
  const { operation, details } = reading;
  const portable = (text: string) => portableText(text, roots);
  const resource = reading.resource && portable(reading.resource);
  const label = (text?: string) => (text ? excerpt(text, LABEL_LENGTH) : undefined);
  const title = call.title ?? reading.title;
  const shownResource = label(resource);
  return {
    toolName: call.toolName,
    kind: operation ? kindOf(operation) : (call.kind ?? "other"),
    operation,
    title: label(title && portable(title)),
    resource: shownResource,
    command: operation === "shell" ? shownResource : undefined,
    argumentsKey: fingerprint([operation ?? call.toolName, resource, details], portable),
    outside,
    input: call.input,
    edits: reading.edits,
  };
}

interface Context {
  roots: Roots;
  /** Makes a path relative, and notes whether it lies outside the run. */
  place: (path: string, from?: string) => string;
}

interface Reading {
  operation?: Operation;
  resource?: string;
  /** Whatever else tells this call from another with the same operation and resource. */
  details: unknown;
  title?: string;
  edits?: Edit[];
}

function read(call: RawCall, context: Context): Reading {
  const input = typeof call.input === "string" ? { input: call.input } : fieldsOf(call.input);
  const { operation, named } = understand(call.toolName, input, call.kind);
  if (operation === "shell") return readCommand(call, named, context);
  const located = call.locations?.map((at) => context.place(typeof at === "string" ? at : at.path));
  const path = typeof named.path === "string" ? context.place(named.path) : located?.[0];
  if (operation === "edit" || operation === "write")
    return readEdit(operation, call, named, context, path);
  const rest = without(named, "path");
  // Without input, the title is all that tells two calls apart.
  const told = Object.keys(input).length > 0 ? undefined : call.title;
  switch (operation) {
    case "grep":
    case "glob": {
      const { pattern, ...filters } = rest;
      const [, quoted = told, scope] = /'(.*)'(.*)/s.exec(told ?? "") ?? [];
      const details = {
        ...filters,
        ...(path && path !== "." && { path }),
        ...(scope && { scope }),
      };
      return { operation, resource: stringOf(pattern) ?? quoted ?? path, details };
    }
    case "list":
      return { operation, resource: path ?? ".", details: rest };
    case "read":
    case "delete":
    case "move":
      return { operation, resource: path, details: path ? rest : [rest, told] };
    case "skill":
      return {
        operation,
        resource: stringOf(rest.skill ?? rest.name ?? rest.command),
        details: rest,
      };
    case "fetch":
    case "websearch":
      return { operation, resource: stringOf(rest.url ?? rest.pattern) ?? told, details: rest };
    default:
      return {
        operation,
        resource: path ?? stringOf(rest.url),
        details: told ?? call.input ?? {},
        edits: call.edits?.map((edit) => ({ ...edit, path: context.place(edit.path) })),
      };
  }
}

function readCommand(call: RawCall, named: Fields, { roots, place }: Context): Reading {
  const { command: given, cwd, path, patch } = named;
  const options = without(named, "command", "cwd", "path", "patch");
  const argv = Array.isArray(given) ? given.map((word) => stringOf(word) ?? "") : undefined;
  const written = argv ? scriptOf(argv) : stringOf(given ?? patch);
  const whole = (written ?? call.title ?? "").trim();
  // A backslash is an escape to the parser, and a separator on Windows.
  const slashed = (text: string) => (isWindowsPath(roots.root) ? text.replaceAll("\\", "/") : text);
  const { folder: entered, script } = afterChangeOfFolder(whole);
  const start = place(stringOf(cwd ?? path) ?? ".");
  const folder = entered ? place(entered, start) : start;
  const here = { roots, place: (target: string) => place(target, folder) };
  if (/^apply_?patch\b/.test(script)) {
    const envelope = argv?.length === 2 ? argv[1] : script;
    return readEdit("edit", call, { patch: envelope }, here);
  }
  farPathsIn(slashed(portableText(script, roots))).forEach(here.place);
  const command = portableText(folder === start ? script : whole, roots);
  const lookup = lookupOf(/^(rg|e?grep|git) /.test(script) ? script : slashed(script));
  if (!lookup) return { operation: "shell", resource: command, details: [start, options] };
  const { operation, target, details: words } = lookup;
  const details = words.length > 0 ? { words } : {};
  if (operation === "grep") {
    const scope = folder === "." ? {} : { path: folder };
    return { operation, resource: target, details: { ...details, ...scope }, title: command };
  }
  return { operation, resource: here.place(target), details, title: command };
}

function readEdit(
  named: "edit" | "write",
  call: RawCall,
  input: Fields,
  { place }: Context,
  path?: string,
): Reading {
  const placed = (edit: Edit) => editOf(place(edit.path), edit.oldText, edit.newText);
  const reported = (call.edits ?? []).map(placed);
  const patch = stringOf(input.patch);
  const asked = patch ? editsOfPatch(patch).map(placed) : editsAskedBy(input, path);
  // What an agent reports of an edit changes while it runs, and what it asked for does not.
  const edits = asked.length > 0 ? asked : reported;
  const creates = edits.length > 0 && edits.every((edit) => !edit.oldText && edit.newText);
  const operation = creates ? "write" : named;
  const changes = edits.map((edit) => [
    edit.path,
    operation === "write" ? edit.newText : changedLines(edit),
  ]);
  return {
    operation,
    resource: edits[0]?.path ?? path,
    details: edits.length > 0 ? [changes, input.replaceall] : input,
    edits: reported.length > 0 ? reported : asked,
  };
}

function editsAskedBy(input: Fields, path?: string): Edit[] {
  const edits: Edit[] = [];
  for (const part of input.edits ? listOf(input.edits).map(argumentsOf) : [input]) {
    const newText = stringOf(part.new ?? part.content);
    if (path && newText !== undefined) edits.push(editOf(path, stringOf(part.old), newText));
  }
  return edits;
}

/** Agents give a new file's old text as absent or as empty. */
function editOf(path: string, oldText: string | undefined, newText: string): Edit {
  return oldText ? { path, oldText, newText } : { path, newText };
}

/** A rest pattern does the same, at several times the cost in a long session. */
function without(fields: Fields, ...names: string[]): Fields {
  const kept: Record<string, unknown> = {};
  for (const name in fields) if (!names.includes(name)) kept[name] = fields[name];
  return kept;
}

// What a permission request is about, and whether the policy answers it without a person.
import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { PermissionRequest } from "../evidence/permissions";
import { digestOfValue } from "../platform/digest";
import { isInside } from "../platform/paths";
import { bounding } from "../platform/process/output";
import { callFactsOf } from "../trace/canonical";
import type { CallFacts, ToolKind } from "../trace/events";
import { fieldsOf, isFields, stringOf } from "../trace/fields";
import { placeOf, portableText, type Roots } from "../trace/roots";
import { scriptOf } from "../trace/shell";
import { argumentsOf } from "../trace/tools";
import type { Quirks } from "./quirks/quirks";
import { redactValue } from "./redaction";
import type { SessionRequest } from "./session";
import { mergeCall, toolUseOf, type MergedCall, type ToolUse } from "./tool-use";

type Rules = Pick<SessionRequest, "root" | "temp" | "permissions" | "allowedCommands" | "redact">;

export interface Question {
  request: Omit<PermissionRequest, "requestId">;
  /** The option that the policy picks, if it picks one. */
  automatic?: string;
}

/** What answering yes would let the agent do. */
interface Scope {
  kind: ToolKind;
  /** With the trial's root as `.`. */
  command?: string;
  /** Variables that the command would run with. */
  variables?: unknown;
  /** As the agent wrote them. */
  paths: string[];
  facts: CallFacts;
}

const FILE_KINDS: ToolKind[] = ["read", "search", "edit", "delete", "move"];
const NAMES_A_PATH = /(path|file|filename|dir|directory|cwd)s?$|^(source|destination|from|to)$/i;

/** `known` is the call as its updates describe it. The request may say more, less or otherwise. */
export async function questionOf(
  { toolCall, options }: RequestPermissionRequest,
  known: MergedCall | undefined,
  rules: Rules,
  quirks: Quirks,
): Promise<Question> {
  const asked = toolUseOf(mergeCall(known, toolCall), quirks);
  const scope = scopeOf(asked, known && toolUseOf(known, quirks), rules);
  const { kind, facts } = scope;
  const title = portableText(asked.title ?? asked.toolName, rules);
  const subject = subjectOf(scope, rules);
  const choices = options.map(({ optionId, name, kind }) => ({ optionId, name, kind }));
  // A command's description, and a known tool's title, are free words that change nothing.
  const details =
    kind === "execute" && scope.command ? [] : [facts.argumentsKey, facts.operation ?? title];
  const key = digestOfValue([kind, subject, details, options.map(({ optionId }) => optionId)]);
  const shown = redactValue({ title, subject, options: choices }, bounding(rules.redact));

  // Never allow_always, which some agents save for every later session.
  const once = options.find((option) => option.kind === "allow_once");
  const automatic = (await isAllowed(scope, rules)) ? once?.optionId : undefined;
  return { request: { key, kind, ...shown }, automatic };
}

async function isAllowed({ kind, command, variables, paths, facts }: Scope, rules: Rules) {
  if (rules.permissions !== "edits") return rules.permissions === "all";
  const isRoutine = command
    ? !variables && rules.allowedCommands.some((allowed) => allowed.trim() === command)
    : FILE_KINDS.includes(kind) && paths.length > 0 && !facts.outside;
  return isRoutine && (await allInTrial(paths, rules));
}

function scopeOf(asked: ToolUse, known: ToolUse | undefined, roots: Roots): Scope {
  const { kind = "other", input, title } = asked;
  const { command, env } = argumentsOf(fieldsOf(input));
  // A call that carries a command is one, whatever kind it claims.
  const carried = Array.isArray(command) ? scriptOf(command.map(String)) : stringOf(command);
  const written = carried ?? (kind === "execute" ? title : undefined);
  return {
    kind,
    command: written && portableText(written.trim(), roots),
    variables: env,
    paths: [...pathsOf(asked), ...(known ? pathsOf(known) : [])],
    facts: callFactsOf(asked, roots),
  };
}

function subjectOf({ command, variables, paths, facts }: Scope, roots: Roots): string | undefined {
  const places = [...new Set(paths.map((path) => placeOf(path, roots).path))].sort().join(", ");
  if (command) {
    const where = places && places !== "." ? `\n(in ${places})` : "";
    return command + where + (variables ? `\n(with ${JSON.stringify(variables)})` : "");
  }
  const hasInput = Object.keys(fieldsOf(facts.input)).length > 0;
  return places || (hasInput ? portableText(JSON.stringify(facts.input), roots) : undefined);
}

function pathsOf({ locations, edits, input }: ToolUse): string[] {
  return [...locations, ...edits.map(({ path }) => path), ...pathsIn(input)];
}

function pathsIn(value: unknown, name = ""): string[] {
  if (typeof value === "string") return value && NAMES_A_PATH.test(name) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => pathsIn(item, name));
  return isFields(value) ? Object.entries(value).flatMap(([key, item]) => pathsIn(item, key)) : [];
}

async function allInTrial(paths: string[], { root, temp }: Rules): Promise<boolean> {
  // Programs differ on where ".." leads after a link, and on what "~", "$" or a scheme mean.
  if (paths.some((path) => /(^|[\\/])\.\.([\\/]|$)|^[~$%]|^\w{2,}:/.test(path))) return false;
  const [folders, targets] = await Promise.all([
    Promise.all([root, temp].map(physicalPlace)),
    Promise.all(paths.map((path) => physicalPlace(resolve(root, path)))),
  ]);
  // What lies in .git decides which programs git runs.
  const isGits = (path: string) => /(^|[\\/])\.git([\\/]|$)/i.test(path);
  return targets.every(
    (target) =>
      target !== undefined &&
      folders.some(
        (folder) => folder && isInside(folder, target) && !isGits(target.slice(folder.length)),
      ),
  );
}

/** Where `path` leads once links are followed. Undefined for a link to nowhere. */
async function physicalPlace(path: string): Promise<string | undefined> {
  const [real, entry] = await Promise.allSettled([realpath(path), lstat(path)]);
  if (real.status === "fulfilled") return real.value;
  if (entry.status === "fulfilled" || dirname(path) === path) return undefined;
  const folder = await physicalPlace(dirname(path));
  return folder && join(folder, basename(path));
}

// What a permission request is about, and whether the policy answers it without a person.
import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import type { RequestPermissionRequest } from "@agentclientprotocol/sdk";
import type { PermissionRequest } from "../evidence/permissions";
import { digestOfValue } from "../platform/digest";
import { isInside } from "../platform/paths";
import { shorten } from "../platform/process/output";
import { callFactsOf } from "../trace/canonical";
import type { ToolKind } from "../trace/events";
import { fieldsOf, isFields, stringOf } from "../trace/fields";
import { placeOf, portableText } from "../trace/roots";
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

const FILE_KINDS: ToolKind[] = ["read", "search", "edit", "delete", "move"];
const NAMES_A_PATH = /(path|file|filename|dir|directory|cwd)s?$|^(source|destination|from|to)$/i;

/** `known` is the call as its updates describe it. The request may say more, less or otherwise. */
export async function questionOf(
  { toolCall, options }: RequestPermissionRequest,
  known: MergedCall | undefined,
  rules: Rules,
  quirks: Quirks,
): Promise<Question> {
  const roots = { root: rules.root, temp: rules.temp };
  const asked = toolUseOf(mergeCall(known, toolCall), quirks);
  const uses = known ? [asked, toolUseOf(known, quirks)] : [asked];
  const kind = asked.kind ?? "other";
  const command = kind === "execute" ? commandOf(asked) : undefined;
  const paths = [...new Set([...uses.flatMap(pathsOf), ...pathsIn(toolCall.content)])];
  const places = [...new Set(paths.map((path) => placeOf(path, roots).path))].sort();
  const elsewhere = places.filter((place) => place !== ".");

  const facts = callFactsOf(asked, roots);
  const script = command && portableText(command, roots);
  const where = elsewhere.length > 0 ? `\n(in ${elsewhere.join(", ")})` : "";
  const shown = {
    title: portableText(asked.title ?? asked.toolName, roots),
    subject: script ? script + where : places.join(", ") || facts.resource,
    options: options.map(({ optionId, name, kind }) => ({ optionId, name, kind })),
  };
  const optionIds = options.map(({ optionId }) => optionId);
  const key = digestOfValue([kind, script ?? facts.argumentsKey, elsewhere, optionIds]);
  const request = { key, kind, ...redactValue(shown, (text) => shorten(rules.redact(text))) };

  const isRoutine = script
    ? rules.allowedCommands.some((allowed) => allowed.trim() === script)
    : FILE_KINDS.includes(kind) && paths.length > 0 && !facts.outside;
  const isAllowed =
    rules.permissions === "all" ||
    (rules.permissions === "edits" && isRoutine && (await allInTrial(paths, rules)));
  // Never allow_always, which some agents save for every later session.
  const once = options.find((option) => option.kind === "allow_once");
  return { request, automatic: isAllowed ? once?.optionId : undefined };
}

function commandOf({ input, title }: ToolUse): string | undefined {
  const { command } = argumentsOf(fieldsOf(input));
  const written = Array.isArray(command) ? scriptOf(command.map(String)) : stringOf(command);
  return (written ?? title)?.trim();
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

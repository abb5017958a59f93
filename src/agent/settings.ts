// Sets what a lane asks for and makes sure that the agent took it. A trial that ran under another
// model than its lane names would be evidence for the wrong side.
import { RequestError } from "@agentclientprotocol/sdk";
import type { Setting } from "../evidence/report";
import { endingOfError, isSignInError } from "./endings";
import { modeFor, notOffered, offers } from "./offered";
import type { SessionOptions } from "./options";
import type { Quirks } from "./quirks/quirks";
import { usageByModel, type PromptAnswer } from "./responses";
import type { SessionRequest } from "./session";

export interface Applied {
  settings: Setting[];
  /** Why the session must not be judged, if a setting was not acknowledged. */
  refusal?: string;
}

type Wanted = Pick<SessionRequest, "model" | "options" | "permissions">;

export async function applySettings(
  options: SessionOptions,
  { model, options: { mode: laneMode, ...others }, permissions }: Wanted,
  quirks: Quirks,
): Promise<Applied> {
  const requested = new Map<string, string>();
  const refusals = new Map<string, string>();
  const apply = async (id: string, value?: string) => {
    if (value === undefined || refusals.size > 0) return;
    requested.set(id, value);
    const refusal = await trySetting(options, id, value);
    if (refusal) refusals.set(id, refusal);
  };
  // The model comes first, since the other options may change with it.
  await apply("model", model);
  for (const [id, value] of Object.entries(others)) await apply(id, value);
  await apply("mode", laneMode ?? modeFor(permissions, options.find("mode"), quirks));

  // Only now, since setting one option can put another back.
  for (const [id, value] of requested) {
    const refusal = refusals.get(id) ?? doubtAbout(options, id, value);
    if (refusal) refusals.set(id, refusal);
  }
  const ids = new Set([...options.list().map(({ id }) => id), ...requested.keys()]);
  const settings = [...ids].map((id): Setting => {
    const setting = { id, requested: requested.get(id), observed: options.find(id)?.current };
    if (refusals.has(id)) return { ...setting, basis: "refused" };
    if (setting.requested === undefined) return { ...setting, basis: "default" };
    return { ...setting, basis: setting.observed === undefined ? "accepted" : "read-back" };
  });
  return { settings, refusal: [...refusals.values()][0] };
}

/** Looks again after the turn: an agent may have fallen back to another model on the way. */
export function confirmModel(
  applied: Applied,
  options: SessionOptions,
  answer: PromptAnswer | undefined,
  quirks: Quirks,
): Applied {
  const setting = applied.settings.find(({ id }) => id === "model");
  const option = options.find("model");
  if (setting?.requested === undefined || applied.refusal) return applied;
  const { requested } = setting;
  const label = option?.choices.find(({ value }) => value === requested)?.label;
  const used = usageByModel(answer).map(({ model }) => model);
  // A value that is read back may be an alias, which usage would not repeat.
  const usageAgrees =
    used.length === 0 ||
    requested === quirks.routerModel ||
    used.some((model) => model === requested || model === label);
  const observed = option?.current ?? (usageAgrees ? requested : used.join(", "));
  if (observed === requested) return applied;
  return {
    settings: applied.settings.map((other) =>
      other === setting ? { ...setting, observed, basis: "refused" } : other,
    ),
    refusal: `The model "${requested}" was asked for, and the agent used "${observed}".`,
  };
}

async function trySetting(options: SessionOptions, id: string, value: string) {
  if (options.find(id)?.current === value) return undefined;
  try {
    await options.set(id, value);
    return undefined;
  } catch (error) {
    if (!(error instanceof RequestError) || isSignInError(error)) throw error;
    return `The agent refused the ${id} "${value}": ${endingOfError(error).detail ?? ""}`;
  }
}

function doubtAbout(options: SessionOptions, id: string, value: string): string | undefined {
  const option = options.find(id);
  if (option?.current === value) return undefined;
  if (option?.current !== undefined) {
    return `The ${id} "${value}" was asked for, and the agent reports "${option.current}".`;
  }
  return offers(option, value) ? undefined : notOffered("The agent", options.list(), id, value);
}

// What this agent would make of a comparison, said before any of it is paid for.
import { freshLanes, type Definition, type FreshLane } from "../evidence/definition";
import type { AgentOffer } from "../evidence/report";
import { modeFor, notOffered, offers } from "./offered";
import { KNOWN_AGENTS, quirksOf } from "./quirks";
import type { Quirks } from "./quirks/quirks";

export interface Advice {
  /** Each of these would leave a lane's trials unjudged. */
  problems: string[];
  warnings: string[];
}

type Asked = Pick<Definition, "lanes" | "permissions">;

const INSTRUCTION_PLACES = KNOWN_AGENTS.flatMap(({ instructions }) => instructions?.reads ?? []);

/** `files` are the checkpoint's paths, which tell whether one instruction file hides another. */
export function adviceFor(offer: AgentOffer, definition: Asked, files?: string[]): Advice {
  const quirks = quirksOf(offer.name);
  const lanes = freshLanes(definition);
  const unoffered = lanes.flatMap((lane) => unofferedSettings(offer, lane, quirks));
  const sentences = (isCertain: boolean) =>
    unoffered.filter((entry) => entry.isCertain === isCertain).map(({ sentence }) => sentence);
  const warnings = [
    ...sentences(false),
    ...unreadInstructions(offer.title, lanes, quirks, files),
    ...policyGaps(offer, definition, quirks),
  ];
  return { problems: [...new Set(sentences(true))], warnings: [...new Set(warnings)] };
}

function unofferedSettings({ title, options }: AgentOffer, lane: FreshLane, quirks: Quirks) {
  const find = (id: string) => options.find((option) => option.id === id);
  const wanted = { ...(lane.model !== undefined && { model: lane.model }), ...lane.options };
  // The probe saw the options of the default model alone.
  const hasOtherOptions =
    quirks.optionsFollowModel && lane.model !== undefined && lane.model !== find("model")?.current;
  return Object.entries(wanted)
    .filter(([id, value]) => !offers(find(id), value) && find(id)?.current !== value)
    .map(([id, value]) => {
      const mayWork = id === "model" ? quirks.takesUnlistedModels : hasOtherOptions;
      const sentence = mayWork
        ? `${title} does not list the ${id} "${value}". If it does not take it, those trials are not judged.`
        : notOffered(title, options, id, value);
      return { isCertain: !mayWork, sentence };
    });
}

function unreadInstructions(title: string, lanes: FreshLane[], quirks: Quirks, files?: string[]) {
  const { instructions } = quirks;
  if (!instructions || new Set(lanes.map(({ revisionId }) => revisionId)).size < 2) return [];
  const { reads, fallback } = instructions;
  const [main = ""] = reads;
  return lanes.flatMap(({ delivered: { written, removed } }) =>
    [...written, ...removed].flatMap((path) => {
      const place = INSTRUCTION_PLACES.find((known) => liesAt(path, known));
      if (!place || reads.some((known) => liesAt(path, known))) return [];
      if (place !== fallback) {
        return `${title} does not read ${place} by itself, so varying it may change nothing. It reads ${main}.`;
      }
      const rival = path.slice(0, -place.length) + main;
      const isHidden = written.includes(rival) || (files?.includes(rival) ?? true);
      const warning = `${title} reads ${path} only where there is no ${rival}, or where that file points to it.`;
      return isHidden ? warning : [];
    }),
  );
}

function liesAt(path: string, place: string): boolean {
  return place.endsWith("/") ? `/${path}`.includes(`/${place}`) : `/${path}`.endsWith(`/${place}`);
}

function policyGaps({ title, options }: AgentOffer, definition: Asked, quirks: Quirks): string[] {
  const { permissions } = definition;
  if (permissions === "all") return [];
  const partly = `The "${permissions}" policy covers only what ${title} asks about`;
  const mode = options.find(({ id }) => id === "mode");
  if (!modeFor(permissions, mode, quirks))
    return [`${partly}: no mode is known that makes it ask.`];
  const { askingCaveat } = quirks;
  const ownModes = freshLanes(definition)
    .flatMap((lane) => lane.options.mode ?? [])
    .filter((id) => !quirks.modes?.[permissions].includes(id));
  return [
    ...(askingCaveat ? [`Under the "${permissions}" policy, ${title} ${askingCaveat}.`] : []),
    ...ownModes.map((id) => `${partly}, and in the mode "${id}" it may not ask.`),
  ];
}

// What a picker shows of a session, from no more than its head.
import type { HistoryItem } from "../evidence/history";
import { sha256 } from "../platform/digest";
import { excerpt } from "../trace/fields";
import { startReading, type Source } from "./reading";
import type { Transcript } from "./transcript";

const TITLE_LENGTH = 160;

/** Reads up to the first request, or until the session turns out to be of a folder that is not wanted. */
export async function readHead(
  source: Source,
  isWanted: (cwd: string) => boolean = () => true,
): Promise<Transcript> {
  const { batches, transcript } = startReading(source, "head");
  const { opening, turns } = transcript;
  const needsMore = () =>
    !opening.isSubagent && !turns[0]?.request && (!opening.cwd || isWanted(opening.cwd));
  while (needsMore()) if ((await batches.next()).done) break;
  await batches.return(undefined);
  return transcript;
}

export function itemOf(source: Pick<Source, "name">, { opening, turns }: Transcript): HistoryItem {
  return {
    id: idOfSource(source),
    title: titleOf(turns[0]?.request ?? ""),
    occurredAt: turns[0]?.at ?? opening.at,
    detail: [opening.model, opening.branch].filter(Boolean).join(" · ") || undefined,
  };
}

/** The same in every process, and it gives away no path. */
export function idOfSource({ name }: Pick<Source, "name">): string {
  return sha256(name).slice(0, 20);
}

export function titleOf(request: string): string {
  return excerpt(
    request
      .slice(0, 10 * TITLE_LENGTH)
      .replace(/\s+/g, " ")
      .trim(),
    TITLE_LENGTH,
  );
}

export function newestFirst<Item extends HistoryItem>(items: Item[]): Item[] {
  return items.toSorted((a, b) => (b.occurredAt ?? 0) - (a.occurredAt ?? 0));
}

// A `checkpoint-history.v1` catalog: past runs that someone has gathered, each with its checkpoint.
import { dirname } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { Identity } from "../evidence/definition";
import { LIMITS } from "../evidence/limits";
import { Digest, Text } from "../evidence/shapes";
import { digest } from "../platform/digest";
import { decodeText, readBytes, readDocument } from "../platform/documents";
import { InputError } from "../platform/errors";
import type { Repository } from "../platform/git/repository";
import { isPortable, resolvePortable } from "../platform/paths";
import type { HistoryAdapter, PastRun } from "./adapter";
import { timeOf } from "./formats/format";
import { newestFirst } from "./listing";
import { skippedGaps, survey } from "./past-run";
import { openSession, sourceAt } from "./session-file";
import { startFrom } from "./start";
import { worktreesOf } from "./worktrees";

const Item = Type.Object({
  id: Type.String({ pattern: "^[A-Za-z0-9_-]+$" }),
  title: Text,
  occurredAt: Type.Optional(Text),
  checkpointRef: Type.Object({ plan: Text, digest: Digest }),
  request: Type.Object({ prompt: Text, verified: Type.Boolean() }),
  observed: Type.Object({
    trajectory: Text,
    startCheckpointVerified: Type.Boolean(),
    identity: Type.Optional(Identity),
  }),
});
type Item = Static<typeof Item>;

const Catalog = Type.Object({
  schemaVersion: Type.Literal("checkpoint-history.v1"),
  adapter: Type.Object({ id: Text, label: Text }),
  items: Type.Array(Item, { minItems: 1, maxItems: 100 }),
});

export function catalogAdapter(repository: Repository, path: string): HistoryAdapter {
  return {
    id: "catalog",
    label: "History catalog",
    async list() {
      const { adapter, items } = await readCatalog(path);
      return newestFirst(
        items.map(({ id, title, occurredAt }) => ({
          id,
          title,
          occurredAt: timeOf(occurredAt),
          detail: adapter.label,
        })),
      );
    },
    async resolve(itemId, turn = 1) {
      const { adapter, items } = await readCatalog(path);
      const item = items.find(({ id }) => id === itemId);
      if (!item) throw new InputError(`The history catalog has no item "${itemId}". Pick another.`);
      if (turn !== 1) throw new InputError(`"${item.title}" has only one turn. Choose turn 1.`);
      return resolveItem(repository, dirname(path), item, adapter.label);
    },
  };
}

async function readCatalog(path: string): Promise<Static<typeof Catalog>> {
  const catalog = await readDocument(path, Catalog, "history catalog");
  const ids = new Set<string>();
  for (const { id, checkpointRef, request, observed } of catalog.items) {
    const name = `The history catalog ${path}`;
    if (ids.has(id)) throw new InputError(`${name} has two items "${id}". Give each its own id.`);
    ids.add(id);
    const stray = [checkpointRef.plan, request.prompt, observed.trajectory].find(
      (file) => !isPortable(file),
    );
    if (stray)
      await resolvePortable(dirname(path), stray, `${name} has an item "${id}" whose path`);
  }
  return catalog;
}

async function resolveItem(
  repository: Repository,
  folder: string,
  { id, title, checkpointRef, request, observed }: Item,
  source: string,
): Promise<PastRun> {
  const locate = (file: string, what: string) =>
    resolvePortable(folder, file, `The ${what} of "${id}"`);
  const plan = await readBytes(
    await locate(checkpointRef.plan, "checkpoint plan"),
    "checkpoint plan",
  );
  if (digest(plan) !== checkpointRef.digest) {
    throw new InputError(
      `The checkpoint plan of "${id}" has the digest ${digest(plan)}, and the catalog expects ` +
        `${checkpointRef.digest}. Restore the plan, or update the catalog.`,
    );
  }
  const prompt = await readBytes(
    await locate(request.prompt, "request"),
    "request",
    LIMITS.requestBytes,
  );
  const trajectory = await locate(observed.trajectory, "trajectory");
  const { roots } = await worktreesOf(repository);
  const { skippedLines } = await survey(await sourceAt(trajectory), roots);
  const session = await openSession(trajectory, roots);
  const { promptHash, ...identity } = observed.identity ?? {};
  const isVerified =
    request.verified && (promptHash === undefined || promptHash === digest(prompt));
  return {
    label: `${source} · ${title}`,
    turns: [decodeText(prompt)],
    turn: 1,
    prompt,
    requestVerified: isVerified,
    start: await startFrom(
      repository,
      plan,
      observed.startCheckpointVerified ? "verified" : "guess",
    ),
    identity,
    gaps: [
      ...(observed.startCheckpointVerified
        ? []
        : ["The catalog does not vouch for the run's start."]),
      ...(isVerified ? [] : ["The catalog does not vouch for the run's request."]),
      ...skippedGaps(skippedLines),
    ],
    events: () => session.events(),
  };
}

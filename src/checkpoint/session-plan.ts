// session-execution-plan-v1: a commit, and a place in one of Pi's sessions.
import { resolve } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { parse } from "jsonc-parser";
import { LIMITS } from "../evidence/limits";

import { Texts } from "../evidence/shapes";
import { sha256 } from "../platform/digest";
import { decodeText, readBytes } from "../platform/documents";
import { InputError } from "../platform/errors";
import { ObjectId } from "./plan";

export const SessionPlan = Type.Object({
  schemaVersion: Type.Literal("session-execution-plan-v1"),
  workspace: Type.Object({ baseCommit: ObjectId, baseTree: ObjectId }),
  checkpoint: Type.Object({
    sessionFile: Type.String(),
    sessionSha256: Type.String(),
    sessionId: Type.Optional(Type.String()),
    entryId: Type.String(),
    branchEntryIds: Texts,
    branchDigest: Type.String(),
  }),
});
export type SessionPlan = Static<typeof SessionPlan>;

export async function verifySession(root: string, { checkpoint }: SessionPlan): Promise<void> {
  const { sessionFile, sessionSha256, entryId, branchEntryIds, branchDigest } = checkpoint;
  const bytes = await readBytes(
    resolve(root, sessionFile),
    "checkpoint's session",
    LIMITS.trajectoryBytes,
  );
  const refuse = (cause: string) =>
    new InputError(`The session ${sessionFile} ${cause}. Make the checkpoint plan again.`);
  if (sha256(bytes) !== sessionSha256) throw refuse("has changed since its digest was taken");

  const parents = parentsIn(decodeText(bytes));
  if (!parents.has(entryId)) throw refuse(`has no entry "${entryId}"`);
  const lineage = new Set<string>();
  for (let id: string | undefined = entryId; id && !lineage.has(id); id = parents.get(id))
    lineage.add(id);
  const branch = JSON.stringify([...lineage].reverse());
  if (branch !== JSON.stringify(branchEntryIds))
    throw refuse(`leads to "${entryId}" by other entries than branchEntryIds`);
  if (sha256(branch) !== branchDigest)
    throw refuse("has a branch that does not match branchDigest");
}

const SessionEntry = Type.Object({
  type: Type.Optional(Type.String()),
  id: Type.String(),
  parentId: Type.Optional(Type.Union([Type.String(), Type.Null()])),
});

function parentsIn(text: string): Map<string, string | undefined> {
  const parents = new Map<string, string | undefined>();
  for (const line of text.split("\n")) {
    const entry: unknown = parse(line);
    if (Check(SessionEntry, entry) && entry.type !== "session")
      parents.set(entry.id, entry.parentId ?? undefined);
  }
  return parents;
}

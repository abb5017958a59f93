// What the rest of Forkpoint knows of a checkpoint: labels and receipts, and nothing shaped like git.
import { Type, type Static } from "@sinclair/typebox";
import { oneOf } from "./shapes";

export const Completeness = Type.Union([
  Type.Object({ kind: Type.Literal("clean-tree") }),
  Type.Object({
    kind: Type.Literal("dirty-state-patch"),
    patchSha256: Type.String(),
    changedPaths: Type.Array(Type.String()),
  }),
  Type.Object({ kind: Type.Literal("unverified"), reason: Type.String() }),
]);
export type Completeness = Static<typeof Completeness>;

export const Fact = Type.Object({ label: Type.String(), value: Type.String() });
export type Fact = Static<typeof Fact>;

/** The adapter owns every label. */
export const CheckpointPreview = Type.Object({
  adapter: Type.String(),
  resource: Fact,
  revision: Fact,
  history: Type.Optional(Fact),
  /** How each trial gets a copy of its own. */
  materialization: Fact,
});
export type CheckpointPreview = Static<typeof CheckpointPreview>;

export const FileChange = Type.Object({
  path: Type.String(),
  status: oneOf("added", "modified", "deleted", "renamed"),
  /** The earlier path of a renamed file. */
  from: Type.Optional(Type.String()),
  /** Line counts are absent for binary files. */
  insertions: Type.Optional(Type.Integer()),
  deletions: Type.Optional(Type.Integer()),
});
export type FileChange = Static<typeof FileChange>;

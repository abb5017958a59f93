import { Type, type Static } from "@sinclair/typebox";

/** A past run as a picker shows it. The id is opaque, and holds no path. */
export const HistoryItem = Type.Object({
  id: Type.String(),
  /** The start of the request. */
  title: Type.String(),
  /** Epoch milliseconds. */
  occurredAt: Type.Optional(Type.Number()),
  /** In the adapter's words: a model, a branch, an outcome. */
  detail: Type.Optional(Type.String()),
});
export type HistoryItem = Static<typeof HistoryItem>;

export interface HistorySource {
  adapterId: string;
  label: string;
  items: HistoryItem[];
  /** Why this source could not be listed. */
  problem?: string;
}

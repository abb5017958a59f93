// What a draft would become if it were locked now. Making one creates nothing.
import type { CheckpointPreview } from "./checkpoint";
import type { Definition } from "./definition";

export interface DraftPreview {
  scenario: "replay" | "new-request";
  /** Absent while a problem keeps the draft from being resolved. */
  definition?: Definition;
  /** Each of these keeps the draft from being locked. A sentence each, with its fix. */
  problems: string[];
  /** What would limit or spoil the comparison, a sentence each. */
  warnings: string[];
  /** The chosen past session, once it is resolved. */
  reference?: {
    label: string;
    turns: string[];
    turn: number;
    start: "verified" | "recorded" | "guess" | "unknown";
    /** Where it started, in its adapter's words. */
    checkpoint?: CheckpointPreview;
  };
}

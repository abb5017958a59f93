import type { Overlay } from "../checkpoint/adapter";
import type { Bundle } from "../platform/bundle";

/** The id of the repository's own instructions. */
export const REPOSITORY_HARNESS = "repository";

/** The instructions that a lane runs under. */
export interface Harness {
  overlay: Overlay;
  /** Text that the agent gets before the request. */
  preamble?: string;
  /** The names of the skills that the preamble delivers. */
  skills: string[];
}

/** Leaves the checkpoint's own instructions as they are. */
export function emptyHarness(): Harness {
  return { overlay: { write: new Map(), remove: [] }, skills: [] };
}

/** The harnesses that a manifest names. */
export interface LoadedHarnesses {
  harnesses: Map<string, Harness>;
  /** What a lock must hold. */
  files: Bundle;
  /** The manifest's `harness` within `files`, which is "" for a folder. */
  entry: string;
  /** Absolute paths of the files and folders that trials must not see. */
  sources: string[];
}

import type { Overlay } from "../checkpoint/adapter";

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

// What the runner needs of a checkpoint. Git is the first adapter.
import type { CheckpointPreview, Completeness } from "../evidence/checkpoint";
import type { Result, Site } from "../evidence/log";
import type { Bundle, BundledFile } from "../platform/bundle";

/** Files that are laid over a checkpoint, and files that are taken out of it. */
export interface Overlay {
  write: Bundle;
  /** Paths of files or folders. */
  remove: string[];
}

/** A verified starting point. Opening one creates nothing. */
export interface Checkpoint {
  preview: CheckpointPreview;
  completeness: Completeness;
  /** Every file's path. */
  list(): Promise<string[]>;
  read(path: string): Promise<BundledFile | undefined>;
  /** The part of `overlay` that changes anything here, with `remove` as paths of files. */
  effectOf(overlay: Overlay): Promise<Overlay>;
  /** Keeps the checkpoint from being cleaned away for as long as a comparison names it. */
  pin(experimentId: string): Promise<void>;
  materialize(options: MaterializeOptions): Promise<Workspaces>;
  /** Finds a workspace that another process leased, or undefined if it is gone. */
  reclaim(handle: string): Promise<Abandoned | undefined>;
}

export interface MaterializeOptions {
  /** An empty folder outside the user's tree for all that workspaces need. The caller removes it. */
  scratch: string;
  /** Paths of files and folders that no trial may see, in its files or in its history. */
  leaveOut: string[];
  /** Globs of ignored files that are copied in from the user's folder. */
  copy: string[];
  /** Some workspace will get an overlay, so all need the commit that holds one, to look alike. */
  overlaid?: boolean;
  /** Tells whether the setup's output can be cloned in place of running it again. */
  setupCommand?: string;
}

export interface Workspaces {
  /**
   * A sealed copy of the checkpoint at a path never used before. Copies are created one at a time;
   * `setUp` then runs in each, unless its output can be cloned. If it throws, the copy is released.
   */
  lease(overlay: Overlay, setUp?: (folders: Folders) => Promise<void>): Promise<Workspace>;
}

export interface Folders {
  root: string;
  /** A temporary folder of this workspace's own, outside `root`. */
  temp: string;
}

export interface Capture extends Omit<Result, "ref"> {
  patch: Uint8Array;
}

export interface CaptureOptions {
  /** Where the work is saved. Without a ref the capture is only a look at work in progress. */
  ref?: string;
  /** Tells changes that the agent's program made by itself from its work. */
  isByproduct?: (path: string, before?: Uint8Array, after?: Uint8Array) => boolean;
}

export interface Abandoned {
  /** Commits all that changed since the lease, and only that, on top of the checkpoint. */
  capture(options: CaptureOptions): Promise<Capture>;
}

export interface Workspace extends Abandoned, Folders, Site {
  /** A file as it was when the lease began. */
  readStart(path: string): Promise<BundledFile | undefined>;
  /** Lays a stored result's changes over the workspace. */
  apply(result: Pick<Result, "commit" | "base">): Promise<void>;
  /** Gives the copy back for reuse. One that is not released stays where it is. */
  release(): Promise<void>;
}

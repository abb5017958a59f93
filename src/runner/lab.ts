// Hands out workspaces that are set up and ready, and grades what is in them.
import getPort from "get-port";
import pLimit from "p-limit";
import type { Folders, Overlay, Workspace } from "../checkpoint/adapter";
import type { FileChange } from "../evidence/checkpoint";
import type { Grade } from "../evidence/grade";
import { DEFAULTS } from "../evidence/limits";
import type { Grader, Subject } from "../grading/grader";
import { InputError } from "../platform/errors";
import { runShell } from "../platform/process/shell";
import { redactorOf, trialEnvironment } from "./environment";
import type { Experiment } from "./experiment";
import type { Project } from "./project";

export interface Lab {
  redact: (text: string) => string;
  lease(overlay: Overlay, saveLog: Subject["saveLog"]): Promise<Station>;
}

/** A workspace with its environment. */
export interface Station {
  workspace: Workspace;
  env: NodeJS.ProcessEnv;
  /** Runs the setup command again. */
  setUp(): Promise<void>;
  /** `changes` is absent for the untouched checkpoint. */
  grade(grader: Grader, changes?: FileChange[]): Promise<Grade>;
  /** Gives the workspace back. One that is not given back stays as it is until its scratch is swept. */
  leave(): Promise<void>;
}

export class SetupError extends InputError {}

export const NO_OVERLAY: Overlay = { write: new Map(), remove: [] };

/** Tests share ports and databases, so checks take turns, across comparisons too. */
const gradingTurn = pLimit(1);
const portsInUse = new Set<number>();

export async function openLab(
  { repository }: Project,
  { checkpoint, manifest, harnesses }: Experiment,
  {
    scratch,
    signal,
    agentEnv,
  }: { scratch: string; signal: AbortSignal; agentEnv?: Record<string, string> },
): Promise<Lab> {
  const { setup, copy = [], leaveOut = [] } = manifest.runtime;
  const redact = await redactorOf(repository.root, copy, agentEnv);
  const overlaid = [...harnesses.values()].some(
    ({ overlay }) => overlay.write.size + overlay.remove.length > 0,
  );
  const workspaces = await checkpoint.materialize({
    overlaid,
    scratch,
    leaveOut,
    copy,
    setupCommand: setup,
  });

  async function lease(overlay: Overlay, saveLog: Subject["saveLog"]): Promise<Station> {
    const port = await getPort({ host: "127.0.0.1", exclude: portsInUse });
    const setUp = async (folders: Folders) => {
      if (!setup) return;
      const place = { cwd: folders.root, env: trialEnvironment(folders, port) };
      const timeoutMs = DEFAULTS.timeoutSeconds * 1000;
      const { exitCode, output, timedOut } = await runShell(setup, {
        ...place,
        timeoutMs,
        signal,
        redact,
      });
      await saveLog("setup", output);
      if (exitCode === 0) return;
      const how = timedOut ? "ran out of time" : `failed with exit code ${exitCode ?? "unknown"}`;
      throw new SetupError(
        `The setup command \`${redact(setup)}\` ${how}.\n${lastLines(output)}`.trim(),
      );
    };

    const workspace = await workspaces.lease(overlay, setup ? setUp : undefined);
    portsInUse.add(port);
    const env = trialEnvironment(workspace, port);
    return {
      workspace,
      env,
      setUp: () => setUp(workspace),
      grade(grader, changes) {
        const readStart = (path: string) => workspace.readStart(path);
        const subject = { root: workspace.root, env, changes, readStart, redact, saveLog, signal };
        return grader.parallel ? grader.grade(subject) : gradingTurn(() => grader.grade(subject));
      },
      leave() {
        portsInUse.delete(port);
        return workspace.release();
      },
    };
  }

  return { redact, lease };
}

/** Leases a workspace for the length of `work`. */
export async function atStation<Value>(
  leased: Promise<Station>,
  work: (station: Station) => Promise<Value>,
): Promise<Value> {
  const station = await leased;
  try {
    return await work(station);
  } finally {
    await station.leave();
  }
}

function lastLines(output: string): string {
  return output.trimEnd().split("\n").slice(-8).join("\n").slice(-1000);
}

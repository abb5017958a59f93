import * as vscode from "vscode";
import type { Project } from "../runner/project";
import { startJob } from "../worker/client";
import type { JobInput, JobName, JobOutput } from "../worker/jobs";
import { plainText } from "./notices";

/** Runs a worker job under a progress notification. Undefined if the user cancels it. */
export async function runJob<Name extends JobName>(
  project: Project,
  title: string,
  name: Name,
  input: JobInput<Name>,
): Promise<JobOutput<Name> | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  const finished = await vscode.window.withProgress(options, async (progress, token) => {
    const job = startJob(project.repository.root, name, input, (text) =>
      progress.report({ message: plainText(text) }),
    );
    token.onCancellationRequested(() => job.cancel());
    await Promise.allSettled([job.done]);
    return token.isCancellationRequested ? undefined : job;
  });
  return finished?.done;
}

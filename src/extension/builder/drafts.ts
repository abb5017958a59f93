// Where a Builder's draft comes from, and where it waits between visits and across reloads.
import { realpath } from "node:fs/promises";
import { Type } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import * as vscode from "vscode";
import { Draft, emptyDraft, WORKING_TREE } from "../../evidence/draft";
import { suggestCommands, type Suggestion } from "../../grading/suggest";
import { isInstructionFile } from "../../harness/instructions";
import { ifPresent } from "../../platform/errors";
import { uncommittedPaths } from "../../platform/git/revisions";
import { portableWithin } from "../../platform/paths";
import type { BuilderPlace } from "../../protocol/builder";
import type { Project } from "../../runner/project";
import { draftOf } from "../../runner/rerun";
import type { Context } from "../context";

const VERSION = "forkpoint-builder.v1";
const Saved = Type.Object({ schemaVersion: Type.Literal(VERSION), draft: Draft });

export async function loadDraft(
  context: Context,
  project: Project,
  place: BuilderPlace,
  suggestion: Suggestion,
): Promise<Draft> {
  const saved = context.extension.workspaceState.get(keyOf(place));
  if (Check(Saved, saved)) return saved.draft;
  return place.basedOn ? draftOf(project, place.basedOn) : firstDraft(project, suggestion);
}

export async function saveDraft(context: Context, place: BuilderPlace, draft?: Draft) {
  const saved = draft && { schemaVersion: VERSION, draft };
  await context.extension.workspaceState.update(keyOf(place), saved);
}

/**
 * What a locked draft leaves for the next one: the project's commands and the variants, but
 * nothing that belonged to this request, and no permission that was given for it.
 */
export function remainsOf({ variants, trials, setup, copy, grading }: Draft): Draft {
  const { checks, protect, parallel } = grading;
  return { ...emptyDraft(), variants, trials, setup, copy, grading: { checks, protect, parallel } };
}

/** In a workspace that is opened on a subfolder, the commands are that folder's. */
export async function suggestionFor({ repository: { root } }: Project): Promise<Suggestion> {
  const folders = vscode.workspace.workspaceFolders ?? [];
  const paths = await Promise.all(folders.map(({ uri }) => ifPresent(realpath(uri.fsPath))));
  const [subfolder] = paths.flatMap((path) => (path && portableWithin(root, path)) ?? []);
  return suggestCommands(root, subfolder);
}

/** Someone who has just edited the agent's instructions most likely wants to test that edit. */
async function firstDraft({ repository }: Project, { setup, checks }: Suggestion): Promise<Draft> {
  const draft = emptyDraft();
  if ((await uncommittedPaths(repository)).some(isInstructionFile)) {
    draft.variants = [{ harness: "@HEAD" }, { harness: WORKING_TREE }];
  }
  return { ...draft, setup, grading: { checks: checks.map((command) => ({ command })) } };
}

export function keyOf({ root, basedOn = "" }: BuilderPlace): string {
  return `draft:${basedOn}:${root}`;
}

// VS Code's own pickers, for what a dropdown cannot hold.
import { realpath } from "node:fs/promises";
import * as vscode from "vscode";
import type { Repository } from "../../platform/git/repository";
import { listRevisions, type Revision } from "../../platform/git/revisions";
import { portableWithin } from "../../platform/paths";
import { plainText } from "../notices";

const ICONS: Record<Revision["kind"], string> = {
  branch: "git-branch",
  tag: "tag",
  commit: "git-commit",
};

type RevisionItem = vscode.QuickPickItem & { revision: string };

/** Also takes any revision that the user types, since the list holds only recent ones. */
export async function pickRevision(repository: Repository): Promise<string | undefined> {
  const listed = (await listRevisions(repository)).map(itemOf);
  const picker = vscode.window.createQuickPick<RevisionItem>();
  picker.placeholder = "Pick a branch, tag or commit, or type any revision";
  picker.matchOnDescription = true;
  picker.items = listed;
  picker.onDidChangeValue((text) => {
    const revision = text.trim();
    const typed = { label: "Use what I typed", detail: revision, revision, alwaysShow: true };
    picker.items = revision ? [...listed, typed] : listed;
  });
  picker.show();
  return new Promise<string | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.revision));
    picker.onDidHide(() => resolve(undefined));
  }).finally(() => picker.dispose());
}

/** Relative to the root if it lies inside the repository. */
export async function pickFolder({ root }: Repository): Promise<string | undefined> {
  const [folder] =
    (await vscode.window.showOpenDialog({
      title: "Choose a Folder",
      defaultUri: vscode.Uri.file(root),
      canSelectFiles: false,
      canSelectFolders: true,
    })) ?? [];
  if (!folder) return undefined;
  const path = await realpath(folder.fsPath);
  const relative = portableWithin(root, path);
  // The "./" keeps a folder that is named "none" from reading as the keyword.
  return relative === undefined ? path : `./${relative}`;
}

function itemOf({ kind, name, commit, subject }: Revision): RevisionItem {
  const short = commit.slice(0, 8);
  return {
    label: plainText(kind === "commit" ? subject : name),
    description: plainText(kind === "commit" ? short : `${short} ${subject}`),
    iconPath: new vscode.ThemeIcon(ICONS[kind]),
    revision: name,
  };
}

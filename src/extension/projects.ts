// The repositories that this window works on.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { InputError, messageOf } from "../platform/errors";
import { openProject, type Project } from "../runner/project";
import { listComparisons } from "../store/comparisons";
import { startJob } from "../worker/client";
import type { Context } from "./context";

export class Projects {
  private readonly byFolder = new Map<string, Promise<Project>>();
  private readonly recoveredStores = new Set<string>();
  private readonly visited = new Set<Project>();

  constructor(private readonly context: Context) {}

  /** The project that holds `folder`. A failure is not remembered, since `git init` may follow. */
  at(folder: string): Promise<Project> {
    const opening = this.byFolder.get(folder) ?? this.open(folder);
    this.byFolder.set(folder, opening);
    opening.catch(() => this.byFolder.delete(folder));
    return opening;
  }

  /** One project for each store, as linked worktrees share their comparisons. */
  async all(): Promise<Project[]> {
    const { projects } = await this.ofWorkspace();
    return uniqueBy([...projects, ...this.visited], ({ store }) => store.root);
  }

  /** Asks only in a workspace of several repositories. */
  async pick(): Promise<Project | undefined> {
    const { projects, failures } = await this.ofWorkspace();
    if (projects.length === 0) {
      throw failures[0] ?? new InputError("No folder is open. Open a git repository first.");
    }
    if (projects.length === 1) return projects[0];
    const items = projects.map((project) => {
      const { root } = project.repository;
      return { label: basename(root), description: root, project };
    });
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "Which repository?" });
    return picked?.project;
  }

  /** The project of a file in one of the workspace's working trees. For any other, the user picks. */
  around(file: vscode.Uri): Promise<Project | undefined> {
    if (!vscode.workspace.getWorkspaceFolder(file)) return this.pick();
    return this.at(dirname(file.fsPath)).catch(() => this.pick());
  }

  /** Adds a repository from outside the workspace to `all`, for as long as the window lives. */
  async visit(folder: string): Promise<Project> {
    const project = await this.at(folder);
    this.visited.add(project);
    this.context.comparisonsChanged.fire();
    return project;
  }

  private async ofWorkspace(): Promise<{ projects: Project[]; failures: Error[] }> {
    const folders = vscode.workspace.workspaceFolders ?? [];
    const results = await Promise.allSettled(folders.map(({ uri }) => this.at(uri.fsPath)));
    const opened = results.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
    const failures = results.flatMap((result) =>
      result.status === "rejected" ? new InputError(messageOf(result.reason)) : [],
    );
    return { projects: uniqueBy(opened, ({ repository }) => repository.root), failures };
  }

  private async open(folder: string): Promise<Project> {
    const project = await openProject(folder);
    if (!this.recoveredStores.has(project.store.root)) {
      this.recoveredStores.add(project.store.root);
      this.context.inBackground(this.recover(project));
    }
    return project;
  }

  private async recover(project: Project): Promise<void> {
    if ((await listComparisons(project.store)).length > 0) {
      const recovered = await startJob(project.repository.root, "recover", {}).done;
      await this.context.runs.offerUnfinished(project, recovered);
    }
  }
}

function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  return items.filter(
    (item, at) => items.findIndex((other) => keyOf(other) === keyOf(item)) === at,
  );
}

// What every command is handed. It owns all that must be disposed when the window closes.
import * as vscode from "vscode";
import type { HistoryAdapter } from "../history/adapter";
import { InputError, messageOf } from "../platform/errors";
import { offer } from "./notices";
import { Projects } from "./projects";
import { Runs } from "./runs";

/** VS Code passes whatever a menu or a caller gave, so each command states its own arguments. */
export type Command = (context: Context, ...args: never[]) => unknown;

export class Context {
  readonly extensionUri: vscode.Uri;
  readonly log: vscode.LogOutputChannel;
  /** Fired when a comparison is added or removed. */
  readonly comparisonsChanged: vscode.EventEmitter<void>;
  readonly projects: Projects;
  readonly runs: Runs;
  /** The history adapters that other extensions added. */
  readonly addedHistory = new Set<HistoryAdapter>();

  constructor(readonly extension: vscode.ExtensionContext) {
    this.extensionUri = extension.extensionUri;
    this.log = this.own(vscode.window.createOutputChannel("Forkpoint", { log: true }));
    this.comparisonsChanged = this.own(new vscode.EventEmitter<void>());
    this.projects = new Projects(this);
    this.runs = this.own(new Runs(this));
  }

  own<Owned extends vscode.Disposable>(disposable: Owned): Owned {
    this.extension.subscriptions.push(disposable);
    return disposable;
  }

  /** Tells the user. An error that is not theirs to fix also points to the log. */
  report(error: unknown): void {
    this.log.error(error instanceof Error ? error : messageOf(error));
    void offer("error", messageOf(error), this.remediesFor(error));
  }

  /** Lets work go on that nobody waits for, and reports its failure. */
  inBackground(work: PromiseLike<unknown>): void {
    work.then(undefined, (error: unknown) => this.report(error));
  }

  private remediesFor(error: unknown): Record<string, () => unknown> {
    if (!(error instanceof InputError)) return { "Show Log": () => this.log.show() };
    // An error from the worker keeps its name, but not its class.
    if (error.name !== "SignInError") return {};
    return { "Check Agent": () => vscode.commands.executeCommand("forkpoint.checkAgent") };
  }
}

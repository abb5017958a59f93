// Keeps a Builder told of what its agent offers, also when the user picks another or signs in.
import * as vscode from "vscode";
import type { AgentLaunch } from "../../agent/session";
import { demoLaunch } from "../../demo/demo";
import type { AgentOffer } from "../../evidence/report";
import { messageOf } from "../../platform/errors";
import type { BuilderPlace, BuilderStatus, FromBuilder } from "../../protocol/builder";
import type { Project } from "../../runner/project";
import { readComparison } from "../../store/comparisons";
import { signIn, startCheck } from "../agents";
import { isDemo } from "../runs";
import { readLaunch } from "../settings";

type Action = Extract<FromBuilder, { type: "agent" }>["action"];

export class AgentWatch implements vscode.Disposable {
  /** Absent until a probe has succeeded. */
  ready?: { launch: AgentLaunch; offer: AgentOffer };
  private signInArgv?: string[];
  private probing = new AbortController();
  private hasUserChosen = false;
  private readonly settings = vscode.workspace.onDidChangeConfiguration((event) => {
    if (!event.affectsConfiguration("forkpoint.agent")) return;
    this.hasUserChosen = true;
    void this.probe();
  });

  constructor(
    private readonly project: Project,
    private readonly place: BuilderPlace,
    private readonly onChange: (agent: BuilderStatus["agent"]) => void,
  ) {}

  async probe(): Promise<void> {
    this.probing.abort();
    const { signal } = (this.probing = new AbortController());
    this.ready = this.signInArgv = undefined;
    this.onChange({ state: "probing" });
    try {
      const launch = await this.launch();
      if (!launch) {
        this.onChange({ state: "none" });
        return;
      }
      const check = startCheck(launch);
      signal.addEventListener("abort", () => check.cancel());
      const { offer, problem, signInArgv } = await check.done;
      signal.throwIfAborted();
      this.signInArgv = signInArgv;
      if (problem || !offer) throw new Error(problem);
      this.ready = { launch, offer };
      this.onChange({ state: "ready", offer });
    } catch (error) {
      if (signal.aborted) return;
      const canSignIn = this.signInArgv !== undefined;
      this.onChange({ state: "failed", message: messageOf(error), canSignIn });
    }
  }

  async act(action: Action): Promise<void> {
    if (action === "select") return vscode.commands.executeCommand("forkpoint.selectAgent");
    if (action === "sign-in" && this.signInArgv) await signIn(this.signInArgv);
    await this.probe();
  }

  dispose(): void {
    this.probing.abort();
    this.settings.dispose();
  }

  /** The demo runs again with its own agent. */
  private async launch(): Promise<AgentLaunch | undefined> {
    const { basedOn } = this.place;
    if (!basedOn || this.hasUserChosen) return readLaunch();
    return isDemo(await readComparison(this.project.store, basedOn)) ? demoLaunch() : readLaunch();
  }
}

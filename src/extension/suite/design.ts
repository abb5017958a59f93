// Asks what a suite run compares, how often and by which measure.
import * as vscode from "vscode";
import type { Variant } from "../../evidence/draft";
import { DEFAULTS, LIMITS } from "../../evidence/limits";
import type { PermissionPolicy } from "../../evidence/permissions";
import type { Metric } from "../../evidence/policy";
import type { AgentOffer, OfferedOption } from "../../evidence/report";
import type { Design } from "../../suite/task";
import { plainText } from "../notices";

type Choice<Value> = vscode.QuickPickItem & { value: Value };
type AskVariants = () => Promise<Variant[] | undefined> | Variant[];

const TITLE = "Run Suite";

const METRICS: Choice<Metric>[] = [
  { label: "Pass rate", value: "pass-rate" },
  { label: "Score", description: "by the weights of the checks", value: "score" },
  { label: "Cheaper and no worse", description: "by cost, or else by tokens", value: "cheaper" },
];

const POLICIES: Choice<PermissionPolicy>[] = [
  { label: "Reads, edits and the checks", description: "ask for the rest", value: "edits" },
  { label: "Everything", description: "runs unattended; trials are no sandbox", value: "all" },
  { label: "Nothing", description: "ask for everything", value: "ask" },
];

/** Undefined if the user backs out. */
export async function askDesign(offer: AgentOffer): Promise<Design | undefined> {
  const variants = await (await choose("What differs between the variants?", axesOf(offer)))?.();
  const trials = variants && (await askTrials());
  const metric = trials ? await choose("What decides?", METRICS) : undefined;
  const permissions = metric && (await choose("What may the agent do unasked?", POLICIES));
  if (!variants || !trials || !permissions) return undefined;
  return {
    variants,
    trials,
    permissions,
    policy: { metric },
    timeoutSeconds: DEFAULTS.timeoutSeconds,
  };
}

function axesOf({ options }: AgentOffer): Choice<AskVariants>[] {
  const instructions = (description: string, value: AskVariants) => {
    return { label: "Instructions", description, value };
  };
  return [
    instructions("as committed, against my uncommitted edit", () => [{ harness: "@HEAD" }, {}]),
    instructions("none, against the repository's", () => [{ harness: "none" }, {}]),
    instructions("the repository's, against a folder…", askFolder),
    ...options
      .filter(({ choices }) => choices.length > 1)
      .map((option) => ({ label: plainText(option.label), value: () => askValues(option) })),
  ];
}

async function askFolder(): Promise<Variant[] | undefined> {
  const title = "The folder to lay over the repository's instructions";
  const [folder] =
    (await vscode.window.showOpenDialog({
      title,
      canSelectFolders: true,
      canSelectFiles: false,
    })) ?? [];
  return folder && [{}, { harness: folder.fsPath }];
}

async function askValues({ id, choices }: OfferedOption): Promise<Variant[] | undefined> {
  const items = choices.map(({ label, value }) => ({ label: plainText(label), value }));
  const baseline = await choose("The Baseline", items);
  const others = items.filter(({ value }) => value !== baseline);
  const candidate = baseline && (await choose("The Candidate", others));
  if (!baseline || !candidate) return undefined;
  return [baseline, candidate].map((value) =>
    id === "model" ? { model: value } : { options: { [id]: value } },
  );
}

async function askTrials(): Promise<number | undefined> {
  const fits = (text: string) =>
    /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= LIMITS.trials;
  const text = await vscode.window.showInputBox({
    title: TITLE,
    prompt: "Trials of each variant on each task",
    value: String(DEFAULTS.trials),
    ignoreFocusOut: true,
    validateInput: (value) =>
      fits(value) ? undefined : `Give a number from 1 to ${LIMITS.trials}.`,
  });
  return text ? Number(text) : undefined;
}

async function choose<Value>(placeHolder: string, choices: Choice<Value>[]) {
  const options = { title: TITLE, placeHolder, matchOnDescription: true, ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(choices, options))?.value;
}

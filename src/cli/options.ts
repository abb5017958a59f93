// The flags that several commands share, and what each group of them stands for.
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { launchOf, PRESETS } from "../agent/presets";
import type { AgentLaunch } from "../agent/session";
import type { Draft, Variant } from "../evidence/draft";
import type { Grading } from "../evidence/grade";
import { DEFAULTS, LIMITS } from "../evidence/limits";
import { PermissionPolicy } from "../evidence/permissions";
import { DEFAULT_POLICY, Metric } from "../evidence/policy";
import type { Prices } from "../evidence/report";
import { namesFolder } from "../harness/spec";
import { InputError } from "../platform/errors";
import { portableWithin } from "../platform/paths";
import type { Project } from "../runner/project";
import { each, nonEmpty, positiveNumber, price, statuses, variant, wholeNumber } from "./values";

const PRESET_NAMES = PRESETS.map(({ id }) => id).join(", ");

/** What follows `--` is the agent's command, so a stray word before it is never run as one. */
export function splitArguments(): { own: string[]; agent: string[] } {
  const split = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
  return { own: process.argv.slice(0, split), agent: process.argv.slice(split + 1) };
}

export interface AgentFlags {
  agent?: string;
}

export function agentOptions(command: Command): Command {
  return command
    .optionsGroup("Agent:")
    .option("--agent <name>", `${PRESET_NAMES}; or end with -- and any ACP agent's command`);
}

export function chosenLaunch({ agent }: AgentFlags): AgentLaunch | undefined {
  const argv = splitArguments().agent;
  if (argv.length === 0) return agent === undefined ? undefined : launchOf(agent);
  if (agent) throw new InputError("Give --agent or a command after --, not both.");
  return launchOf(argv);
}

/** `fallback` is the agent that a comparison implies, if it implies one. */
export function launchFrom(flags: AgentFlags, fallback?: AgentLaunch): AgentLaunch {
  const launch = chosenLaunch(flags) ?? fallback;
  if (launch) return launch;
  throw new InputError(
    `No agent was chosen. Add --agent with one of ${PRESET_NAMES}, ` +
      "or end the line with -- and the command of any ACP agent.",
  );
}

export interface RunningFlags extends AgentFlags {
  jobs: number;
  price?: Prices;
  permissions?: PermissionPolicy;
}

export function runningOptions(command: Command): Command {
  const policy = new Option(
    "--permissions <policy>",
    `what agents may do unasked (default: ${DEFAULTS.permissions})`,
  );
  return agentOptions(command)
    .addOption(policy.choices(PermissionPolicy.anyOf.map((word) => word.const)))
    .option("--jobs <n>", "trials that run at once", wholeNumber(1), DEFAULTS.jobs)
    .option(
      "--price <model=in,out[,cached]>",
      "dollars per million tokens, for agents that report no cost",
      price,
    );
}

export interface OutputFlags {
  json?: boolean;
  failOn?: string[];
}

export function jsonOption(command: Command): Command {
  return command.option("--json", "print one JSON document");
}

export function outputOptions(command: Command): Command {
  return jsonOption(command.optionsGroup("Output:")).option(
    "--fail-on <status,...>",
    "exit with 3 on these verdicts",
    statuses,
  );
}

export interface GradingFlags {
  check?: string[];
  optionalCheck?: string[];
  checkTimeout?: number;
  junit?: string;
  protect?: string[];
  unprotect?: string[];
  hidden?: string;
  parallelChecks?: boolean;
}

export function gradingOptions(command: Command): Command {
  const timeout = `for each check (default: ${DEFAULTS.checkTimeoutSeconds})`;
  return command
    .optionsGroup("Grading:")
    .option("--check <command>", "must exit with 0 for a trial to pass; repeatable", each(nonEmpty))
    .option("--optional-check <command>", "only adds to the score; repeatable", each(nonEmpty))
    .option("--check-timeout <seconds>", timeout, positiveNumber(LIMITS.timeoutSeconds))
    .option("--junit <glob>", "JUnit XML reports that the checks write", nonEmpty)
    .option(
      "--protect <glob>",
      "put back before grading, as the usual test paths are; repeatable",
      each(nonEmpty),
    )
    .option("--unprotect <glob>", "let the agent change these; repeatable", each(nonEmpty))
    .option("--hidden <folder>", "test files that exist only at grading", nonEmpty)
    .option("--parallel-checks", "grade several trials at once");
}

export function gradingFrom(project: Project, flags: GradingFlags): Grading {
  const {
    check = [],
    optionalCheck = [],
    checkTimeout: timeoutSeconds,
    junit,
    protect,
    unprotect,
  } = flags;
  return {
    checks: [
      ...check.map((command) => ({ command, timeoutSeconds, junit })),
      ...optionalCheck.map((command) => ({ command, timeoutSeconds, junit, required: false })),
    ],
    protect,
    unprotect,
    hidden: flags.hidden && fromRoot(project, flags.hidden),
    parallel: flags.parallelChecks,
  };
}

export function atOption(command: Command): Command {
  return command.option(
    "--at <revision>",
    "the checkpoint (default: the working tree as it is now)",
    nonEmpty,
  );
}

export interface DesignFlags {
  variant?: Variant[];
  trials: number;
  timeout: number;
  metric?: Metric;
  margin?: number;
}

/** What is compared, how often, and by which measure. */
export function designOptions(command: Command): Command {
  const metric = new Option("--metric <name>", `what decides (default: ${DEFAULT_POLICY.metric})`);
  const margin = `loss in pass rate that "cheaper" must rule out (default: ${DEFAULT_POLICY.marginPoints})`;
  return command
    .optionsGroup("Comparison:")
    .option(
      "--variant <spec>",
      "default, or model=…,harness=…,mode=…; the first is the baseline",
      each(variant),
    )
    .option("--trials <n>", "trials per variant", wholeNumber(1, LIMITS.trials), DEFAULTS.trials)
    .option(
      "--timeout <seconds>",
      "for each trial",
      positiveNumber(LIMITS.timeoutSeconds),
      DEFAULTS.timeoutSeconds,
    )
    .addOption(metric.choices(Metric.anyOf.map((word) => word.const)))
    .option("--margin <points>", margin, positiveNumber(50));
}

export function designFrom(
  project: Project,
  { variant: variants = [], trials, timeout, metric, margin }: DesignFlags,
): Pick<Draft, "variants" | "trials" | "timeoutSeconds" | "policy"> {
  return {
    variants: variants.map(({ harness, ...rest }) => ({
      ...rest,
      harness: harness && namesFolder(harness) ? fromRoot(project, harness) : harness,
    })),
    trials,
    timeoutSeconds: timeout,
    policy: { ...(metric && { metric }), ...(margin && { marginPoints: margin }) },
  };
}

/** A path as typed in the current folder, the way a draft holds it. */
function fromRoot({ repository }: Project, path: string): string {
  const inside = portableWithin(repository.root, resolve(path));
  return inside === undefined ? resolve(path) : `./${inside}`;
}

// Asks an agent what it is and what it offers. No prompt is sent, so nothing is spent.
import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { methods, RequestError } from "@agentclientprotocol/sdk";
import { quote } from "shell-quote";
import type { AgentOffer } from "../evidence/report";
import { InputError } from "../platform/errors";
import { boundedOutput } from "../platform/process/output";
import { unlessAborted } from "../platform/process/within";
import { connect, openSession, startupLimitMs, type Connection } from "./connection";
import { endingOfError, isSignInError } from "./endings";
import { sessionOptions } from "./options";
import { redactorFor, redactValue } from "./redaction";
import { SignInStatus } from "./responses";
import type { AgentLaunch, ToolPolicy } from "./session";

export interface ProbeOptions {
  signal?: AbortSignal;
  toolPolicy?: ToolPolicy;
  /** A trial's time limit. A short one also shortens the wait for an agent that never answers. */
  timeoutMs?: number;
}

export interface AgentHealth {
  command: string;
  /** Absent if the agent did not start. It has no options if it opened no session. */
  offer?: AgentOffer;
  /** `unknown` for an agent that tells only once it is prompted. */
  signIn: "signed-in" | "signed-out" | "not-needed" | "unknown";
  account?: string;
  /** Absent when the agent is ready to run. */
  problem?: InputError;
}

export class SignInError extends InputError {
  override name = "SignInError";

  constructor(
    title: string,
    readonly howTo: string,
    /** The agent's own sign-in, to be run in a terminal. */
    readonly argv?: string[],
  ) {
    super(`${title} is not signed in. ${howTo}`);
  }
}

const SIGN_IN_STATES: Record<string, AgentHealth["signIn"]> = {
  authenticated: "signed-in",
  unauthenticated: "signed-out",
  not_required: "not-needed",
};

const SIGN_IN_WORDS: Record<AgentHealth["signIn"], string> = {
  "signed-in": "signed in",
  "signed-out": "not signed in",
  "not-needed": "not needed",
  unknown: "the agent does not say before a prompt",
};

const LOG_BYTES = 2000;

/** Throws an InputError that says what to do if the agent is not ready to run. */
export async function probeAgent(
  launch: AgentLaunch,
  options: ProbeOptions = {},
): Promise<AgentOffer> {
  const { offer, problem } = await checkAgent(launch, options);
  if (problem || !offer) throw problem ?? new InputError("The agent did not start.");
  return offer;
}

/** Rejects only on abort. */
export async function checkAgent(
  launch: AgentLaunch,
  options: ProbeOptions = {},
): Promise<AgentHealth> {
  const { env } = process;
  const redact = redactorFor({ ...env, ...launch.env });
  const log = boundedOutput(redact, LOG_BYTES);
  const health: AgentHealth = { command: redact(commandLine(launch.argv)), signIn: "unknown" };
  const limitMs = startupLimitMs(options.timeoutMs);
  const timeout = AbortSignal.timeout(limitMs);
  const signal = options.signal ? AbortSignal.any([options.signal, timeout]) : timeout;
  const root = await realpath(await mkdtemp(join(tmpdir(), "forkpoint-probe-")));
  let agent: Connection | undefined;
  try {
    const { toolPolicy } = options;
    agent = await connect({ launch, root, env, permissions: "all", toolPolicy, signal, log });
    const { title, version } = agent.greeting.agentInfo ?? {};
    const identity = {
      name: agent.name,
      title: title ?? agent.name,
      version: version ?? undefined,
    };
    health.offer = redactValue({ ...identity, options: [] }, redact);
    const session = await unlessAborted(openSession(agent, root), signal);
    health.offer.options = redactValue(sessionOptions(agent, session).list(), redact);
    const status = await unlessAborted(signInStatusOf(agent), signal);
    health.signIn = SIGN_IN_STATES[status?.state ?? ""] ?? "unknown";
    health.account = redactValue(status?.accounts?.[0]?.label, redact);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = timeout.aborted
      ? `It did not answer within ${limitMs / 1000} seconds.`
      : redact(endingOfError(error).detail ?? "");
    if (error instanceof InputError) health.problem = error;
    else if (isSignInError(error)) health.signIn = "signed-out";
    else health.problem = startFailure(health.command, cause, log.text().trim());
  } finally {
    await agent?.end();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  }
  if (health.signIn === "signed-out") health.problem = signInErrorOf(launch, agent, health);
  return health;
}

export function describeHealth({
  command,
  offer,
  signIn,
  account,
  problem,
}: AgentHealth): string[] {
  const lines = [`Command: ${command}`];
  if (offer) {
    lines.push(`Agent: ${offer.title} ${offer.version ?? "(no version given)"}`);
    lines.push(`Sign-in: ${SIGN_IN_WORDS[signIn]}${account ? ` (${account})` : ""}`);
  }
  for (const { id, current, choices } of offer?.options ?? []) {
    const values = choices.map(({ value }) => (value === current ? `${value} (default)` : value));
    lines.push(`${id === "model" ? "Models" : `Option ${id}`}: ${values.join(", ")}`);
  }
  return [...lines, problem ? `Problem: ${problem.message}` : "Ready."];
}

async function signInStatusOf({ greeting, ask }: Connection): Promise<SignInStatus | undefined> {
  if (!greeting.agentCapabilities?.auth?.status) return undefined;
  return ask(methods.agent.auth.status, {}, SignInStatus).catch((error: unknown) => {
    if (error instanceof RequestError && !isSignInError(error)) return undefined;
    throw error;
  });
}

function startFailure(command: string, cause: string, printed: string): InputError {
  const fix = "Check that this command starts an agent in ACP mode.";
  const quoted = printed && ` It printed:\n${printed}`;
  return new InputError(`${command} did not open an ACP session. ${cause} ${fix}${quoted}`);
}

function signInErrorOf(launch: AgentLaunch, agent: Connection | undefined, { offer }: AgentHealth) {
  const ways = agent?.greeting.authMethods ?? [];
  const terminal = ways.find(({ type }) => type === "terminal");
  const argv =
    agent?.quirks.signInCommand?.(launch.argv) ??
    (terminal && [...launch.argv, ...(terminal.args ?? [])]);
  const key = agent?.quirks.keyVariable;
  const named = ways.flatMap(({ name, description }) => description ?? name ?? []).join("; ");
  const howTo = argv
    ? `Run \`${commandLine(argv)}\` in a terminal${key ? `, or set ${key}` : ""}.`
    : `Sign in with the agent's own program${named && ` (${named})`}.`;
  const redact = redactorFor({ ...process.env, ...launch.env });
  return new SignInError(offer?.title ?? "The agent", redact(howTo), argv);
}

function commandLine(argv: string[]): string {
  return argv.map((word) => (/^[\w@%+=:,./\\-]+$/.test(word) ? word : quote([word]))).join(" ");
}

// One running agent program, from its start to the answer to `initialize`.
import { basename } from "node:path";
import {
  client,
  methods,
  PROTOCOL_VERSION,
  RequestError,
  type ClientContext,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionUpdate,
} from "@agentclientprotocol/sdk";
import type { Static, TSchema } from "@sinclair/typebox";
import type { PermissionPolicy } from "../evidence/permissions";
import { checked } from "../platform/documents";
import { InputError, messageOf } from "../platform/errors";
import type { Output } from "../platform/process/output";
import { startProcess, withoutHostVariables, type Started } from "../platform/process/spawn";
import { unlessAborted, within } from "../platform/process/within";
import { locateAgent, presetOf } from "./presets";
import { quirksOf } from "./quirks";
import type { Quirks } from "./quirks/quirks";
import { Greeting, OpenedSession } from "./responses";
import type { AgentLaunch, ToolPolicy } from "./session";
import { wireOf, type Frame } from "./wire";

export interface ConnectOptions {
  launch: AgentLaunch;
  /** The name that the agent reported before, if it has been started before. */
  agentName?: string;
  root: string;
  env: NodeJS.ProcessEnv;
  permissions: PermissionPolicy;
  toolPolicy?: ToolPolicy;
  /** Gives up on an agent that has yet to answer `initialize`. */
  signal: AbortSignal;
  /** Takes stderr, and whatever on stdout is not ACP. */
  log: Output;
  onFrame?: (frame: Frame) => void;
  onUpdate?: (update: SessionUpdate) => void;
  onPermission?: (request: RequestPermissionRequest) => Promise<RequestPermissionResponse>;
}

export interface Channel {
  /** Rejects with the SDK's RequestError if the agent says no, and otherwise with AgentFault. */
  ask: <Schema extends TSchema>(
    method: string,
    params: object,
    answer: Schema,
  ) => Promise<Static<Schema>>;
  notify: ClientContext["notify"];
  /** Ends the agent and all that it started. */
  end: () => Promise<void>;
}

export interface Connection extends Channel {
  greeting: Greeting;
  name: string;
  quirks: Quirks;
}

/** The agent exited, fell silent or broke the protocol. */
export class AgentFault extends Error {
  override name = "AgentFault";
}

/** The time that the last words of an agent which has exited get to arrive. */
const LAST_WORDS_MS = 2000;

/**
 * Some quirks must be applied before the program starts, and its name is known only afterwards.
 * Where the guess was wrong, it is started once more.
 */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const guess = quirksOf(options.agentName ?? presetOf(options.launch)?.reportedName);
  const first = await greet(options, guess);
  const startOf = (quirks: Quirks) => JSON.stringify(adjustedLaunch(options, quirks));
  if (startOf(first.quirks) === startOf(guess)) return first;
  await first.end();
  return greet(options, first.quirks);
}

export function openSession({ ask }: Channel, cwd: string): Promise<OpenedSession> {
  return ask(methods.agent.session.new, { cwd, mcpServers: [] }, OpenedSession);
}

/** How long an agent may take to open a session: a trial's own limit, but 10 to 90 seconds. */
export function startupLimitMs(trialLimitMs = Infinity): number {
  return Math.min(Math.max(trialLimitMs, 10_000), 90_000);
}

function adjustedLaunch(options: ConnectOptions, quirks: Quirks): AgentLaunch {
  const { launch, env, permissions, toolPolicy } = options;
  const toolArguments = toolPolicy && quirks.toolArguments?.(toolPolicy);
  return {
    argv: [...launch.argv, ...(toolArguments ?? [])],
    env: { ...launch.env, ...quirks.environment?.(permissions, { ...env, ...launch.env }) },
  };
}

async function greet(options: ConnectOptions, expected: Quirks): Promise<Connection> {
  const launch = adjustedLaunch(options, expected);
  const { argv, env } = await locateAgent(launch, withoutHostVariables(options.env));
  const channel = channelTo(await startProcess(argv, { cwd: options.root, env }), options);
  try {
    const hello = {
      protocolVersion: PROTOCOL_VERSION,
      clientInfo: { name: "forkpoint", version: "1" },
      clientCapabilities: {
        fs: { readTextFile: false, writeTextFile: false },
        terminal: false,
        auth: { terminal: true },
      },
    };
    const asking = channel.ask(methods.agent.initialize, hello, Greeting);
    const greeting = await unlessAborted(asking, options.signal);
    if (greeting.protocolVersion !== PROTOCOL_VERSION) {
      throw new AgentFault(`The agent speaks ACP version ${greeting.protocolVersion}, not 1.`);
    }
    const name = greeting.agentInfo?.name ?? basename(launch.argv[0] ?? "");
    const quirks = quirksOf(greeting.agentInfo?.name);
    if (options.toolPolicy && !quirks.toolArguments) {
      throw new InputError(
        `The profile ${options.toolPolicy.profile} cannot be applied to ${name}. Select the agent that the manifest's host names.`,
      );
    }
    return { ...channel, greeting, name, quirks };
  } catch (error) {
    await channel.end();
    throw error;
  }
}

function channelTo(child: Started, options: ConnectOptions): Channel {
  const { log, onFrame, onUpdate, onPermission } = options;
  child.stderr.setEncoding("utf8").on("data", log.add);
  const stderrEnded = new Promise((resolve) => child.stderr.once("close", resolve));
  const wire = wireOf(child.stdin, child.stdout, {
    onFrame: (frame) => onFrame?.(frame),
    onGarbage: (line) => log.add(`${line}\n`),
  });
  const connection = client({ name: "forkpoint" })
    .onNotification(methods.client.session.update, ({ params }) => onUpdate?.(params.update))
    .onRequest(
      methods.client.session.requestPermission,
      ({ params }) => onPermission?.(params) ?? { outcome: { outcome: "cancelled" } },
    )
    .connect(wire);
  // A process that escaped the tree could hold the pipe open long after the agent has gone.
  void child.exited.then(async () => {
    await within(connection.closed, LAST_WORDS_MS);
    connection.close();
  });

  const faultOf = async (error: unknown) => {
    if (error instanceof InputError) return new AgentFault(error.message);
    const exit = await within(
      stderrEnded.then(() => child.exited),
      LAST_WORDS_MS,
    );
    if (!exit) return new AgentFault(`The agent stopped speaking ACP: ${messageOf(error)}.`);
    const how = exit.signal ? `was ended by ${exit.signal}` : `exited with code ${exit.code ?? 0}`;
    return new AgentFault(`The agent ${how}.`);
  };
  return {
    async ask(method, params, schema) {
      try {
        const answer = await connection.agent.request(method, params);
        return checked(schema, answer, `The agent's answer to ${method}`);
      } catch (error) {
        throw error instanceof RequestError ? error : await faultOf(error);
      }
    },
    notify: connection.agent.notify.bind(connection.agent),
    async end() {
      connection.close();
      // Its input stays open until now: an agent that left first would take the way to its children.
      await child.end();
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy();
    },
  };
}

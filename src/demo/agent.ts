// The demo's ACP agent, a process of its own. It follows a script, and reports no tokens or cost,
// because it spends none.
import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import {
  agent,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  RequestError,
  type SessionConfigOption,
} from "@agentclientprotocol/sdk";
import { version } from "../../package.json";
import { DEMO_AGENT_NAME } from "./name";
import { SCRIPTS } from "./scripts";
import { toolsIn } from "./tools";

type Model = keyof typeof SCRIPTS;

const session = { sessionId: randomUUID(), cwd: "", model: "careful" as Model };
const cancelled = new AbortController();

function configOptions(): SessionConfigOption[] {
  const options = Object.keys(SCRIPTS).map((value) => ({ value, name: `${value} (scripted)` }));
  return [
    {
      id: "model",
      name: "Model",
      category: "model",
      type: "select",
      currentValue: session.model,
      options,
    },
  ];
}

function isModel(value: unknown): value is Model {
  return typeof value === "string" && Object.hasOwn(SCRIPTS, value);
}

agent({ name: DEMO_AGENT_NAME })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: DEMO_AGENT_NAME, title: "Scripted demo agent", version },
  }))
  .onRequest(methods.agent.session.new, ({ params }) => {
    session.cwd = params.cwd;
    return { sessionId: session.sessionId, configOptions: configOptions() };
  })
  .onRequest(methods.agent.session.setConfigOption, ({ params: { configId, value } }) => {
    if (configId !== "model" || !isModel(value)) throw RequestError.invalidParams();
    session.model = value;
    return { configOptions: configOptions() };
  })
  .onRequest(methods.agent.session.prompt, async ({ client }) => {
    const { sessionId, cwd, model } = session;
    const { signal } = cancelled;
    const tools = toolsIn(
      cwd,
      (update) => client.notify(methods.client.session.update, { sessionId, update }),
      signal,
    );
    try {
      await SCRIPTS[model](tools);
      return { stopReason: "end_turn" };
    } catch (error) {
      if (signal.aborted) return { stopReason: "cancelled" };
      throw error;
    }
  })
  .onNotification(methods.agent.session.cancel, () => cancelled.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));

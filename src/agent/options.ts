// A session's model, mode and other options under one shape, whichever of ACP's three ways the
// agent offers them in.
import { methods, type SessionUpdate } from "@agentclientprotocol/sdk";
import { Type } from "@sinclair/typebox";
import type { OfferedOption } from "../evidence/report";
import type { Channel } from "./connection";
import { Configured, type ConfigOption, type OpenedSession } from "./responses";

export interface SessionOptions {
  /** `current` is absent where the agent has not said since the option was last set. */
  list: () => OfferedOption[];
  find: (id: string) => OfferedOption | undefined;
  /** Rejects if the agent does. */
  set: (id: string, value: string) => Promise<void>;
  follow: (update: SessionUpdate) => void;
}

interface Entry extends OfferedOption {
  send: (value: string) => Promise<unknown>;
}

export function sessionOptions({ ask }: Channel, session: OpenedSession): SessionOptions {
  const { sessionId, modes, models } = session;
  let configured: Entry[] = [];
  const configure = (options: ConfigOption[]) => {
    configured = options.map((option) => ({
      ...offerOf(option, options),
      async send(value) {
        const isFlag = typeof option.currentValue === "boolean";
        const typed = isFlag ? { type: "boolean", value: value === "true" } : { value };
        const params = { sessionId, configId: option.id, ...typed };
        const answer = await ask(methods.agent.session.setConfigOption, params, Configured);
        if (answer?.configOptions?.length) configure(answer.configOptions);
      },
    }));
  };
  configure(session.configOptions ?? []);

  const older: Entry[] = [];
  if (models) {
    older.push({
      id: "model",
      label: "Model",
      current: models.currentModelId ?? undefined,
      choices: models.availableModels.map(({ modelId, name }) => choice(modelId, name)),
      send: (modelId) => ask("session/set_model", { sessionId, modelId }, Type.Unknown()),
    });
  }
  if (modes) {
    older.push({
      id: "mode",
      label: "Mode",
      current: modes.currentModeId ?? undefined,
      choices: modes.availableModes.map(({ id, name }) => choice(id, name)),
      send: (modeId) => ask(methods.agent.session.setMode, { sessionId, modeId }, Type.Unknown()),
    });
  }

  const entries = () => [
    ...configured,
    ...older.filter(({ id }) => !configured.some((entry) => entry.id === id)),
  ];
  const find = (id: string) => entries().find((entry) => entry.id === id);
  return {
    list: () =>
      entries().map(({ id, label, current, choices }) => ({ id, label, current, choices })),
    find,
    async set(id, value) {
      const entry = find(id);
      if (!entry) return;
      entry.current = undefined;
      await entry.send(value);
    },
    follow(update) {
      if (update.sessionUpdate === "config_option_update") configure(update.configOptions);
      if (update.sessionUpdate !== "current_mode_update") return;
      const mode = find("mode");
      if (mode) mode.current = update.currentModeId;
    },
  };
}

function offerOf(option: ConfigOption, all: ConfigOption[]): OfferedOption {
  const { name, currentValue, options } = option;
  const values = (options ?? []).flatMap((item) => ("value" in item ? item : item.options));
  return {
    id: ["model", "mode"].find((role) => holderOf(role, all) === option) ?? option.id,
    label: name ?? option.id,
    current: currentValue?.toString(),
    choices:
      typeof currentValue === "boolean"
        ? [choice("true", "On"), choice("false", "Off")]
        : values.map((item) => choice(item.value, item.name)),
  };
}

/** An agent may give its model or its mode any id, and mark it by category. */
function holderOf(role: string, all: ConfigOption[]): ConfigOption | undefined {
  return all.find(({ id }) => id === role) ?? all.find(({ category }) => category === role);
}

function choice(value: string, label?: string | null) {
  return { value, label: label ?? value };
}

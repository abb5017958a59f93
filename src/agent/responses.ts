// The parts of an agent's answers that Forkpoint relies on. The SDK checks what an agent sends of
// its own accord, but passes its answers on as they come.
import { Type, type Static, type TSchema } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { fieldsOf, listOf, stringOf, type Fields } from "../trace/fields";

const Maybe = <Schema extends TSchema>(schema: Schema) =>
  Type.Optional(Type.Union([schema, Type.Null()]));
const Words = Maybe(Type.String());
const Count = Type.Integer({ minimum: 0 });

export const Greeting = Type.Object({
  protocolVersion: Type.Number(),
  agentInfo: Maybe(Type.Object({ name: Type.String(), title: Words, version: Words })),
  agentCapabilities: Maybe(
    Type.Object({ auth: Maybe(Type.Object({ status: Maybe(Type.Unknown()) })) }),
  ),
  authMethods: Maybe(
    Type.Array(
      Type.Object({
        name: Words,
        description: Words,
        type: Words,
        args: Maybe(Type.Array(Type.String())),
      }),
    ),
  ),
});
export type Greeting = Static<typeof Greeting>;

const Value = Type.Object({ value: Type.String(), name: Words });

const ConfigOption = Type.Object({
  id: Type.String(),
  name: Words,
  category: Words,
  currentValue: Maybe(Type.Union([Type.String(), Type.Boolean(), Type.Number()])),
  options: Maybe(Type.Array(Type.Union([Value, Type.Object({ options: Type.Array(Value) })]))),
});
export type ConfigOption = Static<typeof ConfigOption>;

export const Configured = Type.Union([
  Type.Object({ configOptions: Maybe(Type.Array(ConfigOption)) }),
  Type.Null(),
]);

export const OpenedSession = Type.Object({
  sessionId: Type.String(),
  configOptions: Maybe(Type.Array(ConfigOption)),
  modes: Maybe(
    Type.Object({
      currentModeId: Words,
      availableModes: Type.Array(Type.Object({ id: Type.String(), name: Words })),
    }),
  ),
  /** No longer in ACP's schema, and still the only way to some agents' models. */
  models: Maybe(
    Type.Object({
      currentModelId: Words,
      availableModels: Type.Array(Type.Object({ modelId: Type.String(), name: Words })),
    }),
  ),
});
export type OpenedSession = Static<typeof OpenedSession>;

export const SignInStatus = Type.Object({
  state: Type.String(),
  accounts: Maybe(Type.Array(Type.Object({ label: Type.String() }))),
});
export type SignInStatus = Static<typeof SignInStatus>;

const Usage = Type.Object({
  inputTokens: Count,
  outputTokens: Count,
  totalTokens: Count,
  cachedReadTokens: Maybe(Count),
  cachedWriteTokens: Maybe(Count),
});
export type Usage = Static<typeof Usage>;

export const PromptAnswer = Type.Object({
  stopReason: Type.String(),
  usage: Type.Optional(Type.Unknown()),
  _meta: Type.Optional(Type.Unknown()),
});
export type PromptAnswer = Static<typeof PromptAnswer>;

/** Usage is not yet stable in ACP. Where it has another shape, the turn still counts. */
export function usageIn({ usage }: PromptAnswer): Usage | undefined {
  return Check(Usage, usage) ? usage : undefined;
}

/** Several agents share this extension, though each names its counts in its own way. */
export function usageByModel(answer?: PromptAnswer): { model: string; counts: Fields }[] {
  return listOf(fieldsOf(fieldsOf(answer?._meta).quota).model_usage).flatMap((row) => {
    const model = stringOf(row.model);
    return model ? { model, counts: fieldsOf(row.token_count) } : [];
  });
}

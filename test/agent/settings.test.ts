import { describe, expect, test } from "vitest";
import {
  AGENTS,
  answering,
  ends,
  fails,
  opening,
  openingOf,
  refusing,
  replaying,
  select,
  startsOf,
  update,
} from "./replay";
import { sessionWith } from "./session";

const MODELS = { configOptions: [select("model", ["small", "large"])] };
const SET = "session/set_config_option";

async function modelSetting(entries: object[], model: string) {
  const { report, events } = await sessionWith(replaying(...entries), { model });
  const { basis, observed } = report.settings.find(({ id }) => id === "model");
  const prompted = events.some((event) => event.method === "session/prompt");
  return { basis, observed, prompted, reason: report.ending.reason };
}

const usedModels = (...models: string[]) =>
  ends("end_turn", { _meta: { quota: { model_usage: models.map((model) => ({ model })) } } });

describe("a model is acknowledged", () => {
  const done = { prompted: true, reason: "completed" };
  const grouped = {
    ...select("llm", ["small"]),
    category: "model",
    options: [{ group: "g", name: "G", options: [{ value: "large", name: "L" }] }],
  };

  test.each([
    [
      "by Claude, whose usage names it otherwise",
      [openingOf("claude"), usedModels("claude-sonnet-5-5")],
      "sonnet",
    ],
    ["by Codex", [openingOf("codex"), ends()], "gpt-6.2-sol"],
    ["by opencode", [openingOf("opencode"), ends()], "mock/model-b"],
    ["under any id, by its category", [opening({ configOptions: [grouped] }), ends()], "large"],
  ])("when it is read back %s", async (_case, entries, model) => {
    expect(await modelSetting(entries, model)).toEqual({
      ...done,
      basis: "read-back",
      observed: model,
    });
  });

  test.each([
    ["gemini-2.5-pro", "gemini-2.5-pro"],
    ["gemini-3.1-pro-preview-customtools", "gemini-3.1-pro-preview"],
  ])("when Gemini lists %s, takes it and reports usage of %s", async (model, used) => {
    const entries = [openingOf("gemini"), usedModels("gemini-3.5-flash-lite", used)];
    expect(await modelSetting(entries, model)).toEqual({ ...done, basis: "accepted" });
  });
});

describe("a model is not acknowledged", () => {
  const refused = { basis: "refused", reason: "not-acknowledged" };

  test.each([
    ["the agent keeps another", [answering(SET, MODELS), opening(MODELS)], "small"],
    [
      "the agent refuses it",
      [refusing(SET, { code: -32602, message: "No" }), opening(MODELS)],
      undefined,
    ],
    ["the agent offers no models", [opening()], undefined],
    ["Gemini takes one that it does not list", [openingOf("gemini")], undefined],
  ])("and nothing is spent when %s", async (_case, entries, observed) => {
    expect(await modelSetting(entries, "large")).toEqual({ ...refused, observed, prompted: false });
  });

  test.each([
    [
      "usage names another",
      [openingOf("gemini"), usedModels("gemini-3.8-flash")],
      "gemini-2.5-pro",
      "gemini-3.8-flash",
    ],
    [
      "the agent falls back in mid-turn",
      [opening(MODELS), update("config_option_update", MODELS), ends()],
      "large",
      "small",
    ],
  ])("when %s", async (_case, entries, model, observed) => {
    expect(await modelSetting(entries, model)).toEqual({ ...refused, observed, prompted: true });
  });

  test("when Claude reads it back and then cannot find it", async () => {
    const error = {
      code: -32603,
      message: "Internal error",
      data: { errorKind: "model_not_found" },
    };
    const { reason } = await modelSetting([openingOf("claude"), fails(error)], "no-such-model");
    expect(reason).toBe("not-acknowledged");
  });
});

test("other options are set too, flags as booleans, and the rest are recorded as defaults", async () => {
  const fast = { id: "fast", name: "Fast", type: "boolean", currentValue: false };
  const configOptions = [...MODELS.configOptions, select("effort", ["low", "high"]), fast];
  const options = { effort: "high", fast: "true" };
  const { report, events } = await sessionWith(replaying(opening({ configOptions }), ends()), {
    options,
  });
  expect(report.settings).toEqual([
    { id: "model", observed: "small", basis: "default" },
    { id: "effort", requested: "high", observed: "high", basis: "read-back" },
    { id: "fast", requested: "true", observed: "true", basis: "read-back" },
  ]);
  const { frame } = events.findLast((event) => event.method === SET && event.direction === "sent");
  expect(frame.params).toMatchObject({ type: "boolean", value: true });
});

describe("the permission policy", () => {
  const MODES = {
    ask: ["default", "read-only", "default", "build"],
    edits: ["default", "workspace-write", "default", "build"],
    all: ["bypassPermissions", "agent-full-access", "yolo", "build"],
  };

  test.each(Object.entries(MODES))(
    "%s selects each agent's matching mode",
    async (permissions, modes) => {
      const runs = AGENTS.map((agent) =>
        sessionWith(replaying(openingOf(agent), ends()), { permissions }),
      );
      const settings = (await Promise.all(runs)).map(({ report }) => report.settings);
      expect(settings.map((all) => all.find(({ id }) => id === "mode").requested)).toEqual(modes);
    },
  );

  test.each([
    ["in its own mode", openingOf("claude"), {}, ['permission policy "ask"']],
    ["in a mode that the lane chose", openingOf("claude"), { mode: "auto" }, []],
    ["for an unknown agent", opening(), {}, []],
  ])("is claimed only where it held: %s", async (_case, entries, options, claims) => {
    const given = { permissions: "ask", options, timeoutMs: 60_000 } as const;
    const { report } = await sessionWith(replaying(entries, ends()), given);
    expect(report.enforced).toEqual(["time limit of 60 s", ...claims]);
  });
});

describe("what must be set before an agent starts", () => {
  test.each([
    [undefined, [undefined, "true"]],
    ["gemini-cli", ["true"]],
  ])("reaches it under any command (known name: %s)", async (agentName, trusted) => {
    const launch = replaying(openingOf("gemini"), ends());
    await sessionWith(launch, { agentName });
    expect(startsOf(launch).map(({ env }) => env.GEMINI_CLI_TRUST_WORKSPACE)).toEqual(trusted);
  });

  test("is laid over the user's own settings for opencode", async () => {
    const env = { OPENCODE_CONFIG_CONTENT: '{"share":"disabled"}' };
    const launch = { ...replaying(openingOf("opencode"), ends()), env };
    await sessionWith(launch, { permissions: "ask" });
    expect(JSON.parse(startsOf(launch).at(-1).env.OPENCODE_CONFIG_CONTENT)).toEqual({
      share: "disabled",
      agent: { build: { permission: { edit: "ask" } } },
    });
  });

  const tools = ["Read", "Glob", "Edit", "Write", "Bash"];
  const policyOf = (profile: string) => ({ profile, tools, disallowedTools: ["WebFetch", "Task"] });

  test.each([
    ["qoder-default-v1", "Read Glob Edit Write Bash"],
    ["qoder-minimal-v1", "Read Write Edit Bash"],
  ])("gives Qoder the tools of %s", async (profile, shown) => {
    const launch = replaying(opening({}, "qoder-cli"), ends());
    await sessionWith(launch, { toolPolicy: policyOf(profile) });
    expect(startsOf(launch).at(-1).args.join(" ")).toBe(
      `--disallowed-tools WebFetch --disallowed-tools Task --permission-mode default --tools ${shown}`,
    );
  });

  test("keeps an agent that cannot apply a tool policy from running", async () => {
    const toolPolicy = policyOf("qoder-minimal-v1");
    const { report } = await sessionWith(replaying(opening(), ends()), { toolPolicy });
    expect(report.ending.detail).toMatch(/qoder-minimal-v1 cannot be applied to newcomer/);
  });

  test.each([
    [{}, undefined],
    [{ ELECTRON_RUN_AS_NODE: "1" }, "1"],
  ])("leaves out the host's Electron switch unless the launch sets it: %j", async (own, value) => {
    const launch = { ...replaying(opening(), ends()), env: own };
    await sessionWith(launch, { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } });
    expect(startsOf(launch)[0].env.ELECTRON_RUN_AS_NODE).toBe(value);
  });
});

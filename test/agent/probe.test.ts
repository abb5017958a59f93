import { chmodSync, existsSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { installedPresets, launchOf, PRESETS } from "../../src/agent/presets";
import { checkAgent, describeHealth, probeAgent, SignInError } from "../../src/agent/probe";
import { quirksOf } from "../../src/agent/quirks";
import { InputError } from "../../src/platform/errors";
import { folderWith } from "../support/repository";
import {
  answering,
  on,
  opening,
  openingOf,
  recording,
  refusing,
  replaying,
  select,
  startsOf,
} from "./replay";

describe("a probe", () => {
  test.each([
    ["claude", "Claude Agent", ["model", "effort", "fast", "ultracode", "mode"], "default"],
    [
      "codex",
      "Codex",
      ["model", "reasoning_effort", "fast-mode", "mode", "collaboration_mode"],
      "gpt-6.3-astra",
    ],
    ["gemini", "Gemini CLI", ["model", "mode"], "auto"],
    ["opencode", "OpenCode", ["model", "mode"], "mock/model-a"],
  ])(
    "lists what %s offers, from a folder that it then removes",
    async (agent, title, ids, model) => {
      const launch = replaying(openingOf(agent));
      const offer = await probeAgent(launch);
      expect([offer.title, offer.options.map(({ id }) => id), offer.options[0].current]).toEqual([
        title,
        ids,
        model,
      ]);
      expect(offer.name).toBe(PRESETS.find(({ id }) => id === agent).reportedName);
      expect(existsSync(startsOf(launch)[0].env.PWD)).toBe(false);
    },
  );

  const signedOut = answering("auth/status", { state: "unauthenticated" });
  const withMethods = (...authMethods: object[]) => [
    answering("initialize", { protocolVersion: 1, authMethods }),
    refusing("session/new", { code: -32000, message: "Authentication required" }),
  ];

  test.each([
    ["refuses a session", [recording("gemini-noauth")], /in a terminal, or set GEMINI_API_KEY/, []],
    [
      "opens one but is signed out",
      [signedOut, openingOf("codex")],
      /cli login`/,
      ["cli", "login"],
    ],
    [
      "names a terminal sign-in",
      withMethods({ type: "terminal", args: ["enter"] }),
      /enter`/,
      ["enter"],
    ],
    [
      "only describes its way",
      withMethods({ name: "Visit the portal" }),
      /\(Visit the portal\)/,
      undefined,
    ],
  ])("offers the own sign-in of an agent that %s", async (_case, entries, howTo, args) => {
    const launch = replaying(...entries);
    const error = await probeAgent(launch).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SignInError);
    expect(error.howTo).toMatch(howTo);
    expect(error.argv).toEqual(args && [...launch.argv, ...args]);
  });

  test("says what a program that is no agent printed, without secrets", async () => {
    const launch = replaying(
      on("initialize"),
      { print: "bad key swordfish", to: "stderr" },
      { exit: 2 },
    );
    await expect(probeAgent({ ...launch, env: { MY_KEY: "swordfish" } })).rejects.toThrow(
      /did not open an ACP session\. The agent exited with code 2\..*bad key \[redacted\]/s,
    );
  });

  test("says where it looked for a missing agent, and how to install it", async () => {
    const { problem } = await checkAgent({ argv: ["qodercli"], env: { PATH: "/nowhere" } });
    expect(problem).toBeInstanceOf(InputError);
    expect(problem.message).toMatch(/Looked in: \/nowhere.*npm install -g @qoder-ai\/qodercli/);
  });

  test("can be cancelled", async () => {
    const probing = probeAgent(replaying(on("initialize")), { signal: AbortSignal.timeout(50) });
    await expect(probing).rejects.toMatchObject({ name: "TimeoutError" });
  });
});

test("a health check reports version, sign-in, models and options", async () => {
  const agentInfo = { name: "newcomer", version: "1.0" };
  const launch = replaying(
    answering("initialize", {
      protocolVersion: 1,
      agentInfo,
      agentCapabilities: { auth: { status: {} } },
    }),
    answering("auth/status", { state: "authenticated", accounts: [{ label: "API key" }] }),
    opening({ configOptions: [select("model", ["small", "large"]), select("effort", ["low"])] }),
  );
  expect(describeHealth(await checkAgent(launch)).slice(1)).toEqual([
    "Agent: newcomer 1.0",
    "Sign-in: signed in (API key)",
    "Models: small (default), large",
    "Option effort: low (default)",
    "Ready.",
  ]);
});

describe("choosing an agent", () => {
  const folder = folderWith({ gemini: "", "my agent.js": "" });
  const script = join(folder, "my agent.js");
  chmodSync(join(folder, "gemini"), 0o755);

  test.each([
    ["Gemini", ["gemini", "--acp"]],
    ['npx -y "some agent"', ["npx", "-y", "some agent"]],
    [script, [script]],
    [
      ["node", relative(".", script), "src"],
      ["node", script, "src"],
    ],
  ])("%j starts %j", (choice, argv) => expect(launchOf(choice)).toEqual({ argv }));

  test.each(["", "agent | tee log"])("%j is refused", (choice) => {
    expect(() => launchOf(choice)).toThrow(InputError);
  });

  test("finds the presets that are installed", async () => {
    expect((await installedPresets({ PATH: folder })).map(({ id }) => id)).toContain("gemini");
  });

  test.each(PRESETS)("$id has quirks of its own", ({ reportedName }) => {
    expect(quirksOf(reportedName).name.test(reportedName)).toBe(true);
  });
});

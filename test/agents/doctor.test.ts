import { expect, test } from "vitest";
import { folderWith } from "../support/repository";
import { QODER, REAL_AGENTS } from "./agents";
import { canIsolate } from "./network";
import { buggyRepository, following, stage } from "./stage";

const { claude, codex, gemini } = REAL_AGENTS;

test.each(Object.values(REAL_AGENTS))(
  "doctor lists the models of $id and sends no prompt",
  async (agent) => {
    const { start, requests } = await stage(agent, following());
    const { stdout, code } = await start(buggyRepository().root, ["doctor"]).finished;
    expect(stdout).toMatch(new RegExp(`Models: .*${agent.models[1][0]}`));
    expect([code, requests]).toEqual([0, []]);
  },
);

test.each([
  { ...claude, signIn: "claude-agent-acp --cli auth login" },
  { ...codex, signIn: "codex-acp cli login" },
  { ...gemini, signIn: "`gemini`" },
  ...(canIsolate ? [{ ...QODER, signIn: "qodercli login" }] : []),
])("$id, signed out, is refused before any trial, with its own way to sign in", async (agent) => {
  const { compare } = await stage(agent, following(), { signedIn: false });
  const { stderr, code } = await compare(buggyRepository().root, "default", "default").finished;
  expect(stderr).toContain("is not signed in");
  expect(stderr).toContain(agent.signIn);
  expect(code).toBe(2);
});

// Qoder cannot be pointed at the scripted model, so it runs only where it can reach nothing.
test.runIf(canIsolate)(
  "Qoder starts with a tool policy's arguments, and gets as far as asking for an account",
  async () => {
    const { session } = await stage(QODER, following());
    const toolPolicy = {
      profile: "qoder-minimal-v1",
      tools: [],
      disallowedTools: ["WebFetch", "Task"],
    };
    const { report } = await session(folderWith(), { toolPolicy });
    expect(report.ending.reason).toBe("sign-in");
  },
);

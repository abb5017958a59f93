import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { identityOf } from "../../src/platform/process/identity";
import {
  AGENTS,
  answering,
  asks,
  ends,
  fails,
  on,
  opening,
  openingOf,
  recording,
  replaying,
  says,
  startsOf,
  update,
} from "./replay";
import { choosing, sessionWith } from "./session";

const endingOf = async (entries: object[], given = {}) =>
  (await sessionWith(replaying(...entries), given)).report.ending;
const codexSays = (codex: object) => update("session_info_update", { _meta: { codex } });

describe("a provider's failure is not judged", () => {
  const reasons = { http401: "sign-in", http429: "rate-limit", http500: "provider-error" };
  test.each([
    ...AGENTS.flatMap((agent) =>
      Object.entries(reasons).map(([name, reason]) => [`${agent}-${name}`, reason]),
    ),
    ["codex-noauth", "sign-in"],
    ["gemini-noauth", "sign-in"],
  ])("%s is a %s", async (name, reason) => {
    expect(await endingOf(recording(name))).toEqual({
      reason,
      detail: expect.stringMatching(/\w/),
    });
  });

  test("also in mid-turn, with usage and a normal end", async () => {
    const usage = { inputTokens: 9, outputTokens: 1, totalTokens: 10 };
    const ending = await endingOf([
      openingOf("codex"),
      update("tool_call", { toolCallId: "c", title: "ls", status: "completed" }),
      codexSays({ threadStatus: { type: "systemError" } }),
      says("last status: 429 Too Many Requests"),
      ends("end_turn", { usage }),
    ]);
    expect(ending.reason).toBe("rate-limit");
  });

  test("also where Copilot CLI only says so", async () => {
    const failure = says("Error: Authentication failed with provider (HTTP 401).");
    expect((await endingOf([opening({}, "Copilot"), failure, ends()])).reason).toBe("sign-in");
  });

  const retrying = codexSays({ error: { message: "Reconnecting", willRetry: true } });
  const goesOn = update("tool_call", { toolCallId: "c", title: "ls" });
  test.each([
    ["while the agent is retrying", [retrying], "provider-error"],
    ["after a retry has worked", [retrying, goesOn], "timeout"],
  ])("time that runs out %s", async (_when, turn, reason) => {
    const entries = [openingOf("codex"), turn, on("session/cancel"), ends("cancelled")];
    expect((await endingOf(entries, { timeoutMs: 1000 })).reason).toBe(reason);
  });
});

test.each([
  ["max_tokens", [ends("max_tokens")], "token-limit"],
  ["max_turn_requests", [ends("max_turn_requests")], "turn-limit"],
  ["a refusal", [ends("refusal")], "refusal"],
  ["a full context", [fails({ code: -32603, message: "Prompt is too long" })], "token-limit"],
  ["the model's own talk of errors", [says("Error: 429 is handled now."), ends()], "completed"],
  ["usage of another shape", [ends("end_turn", { usage: { tokens: 3 } })], "completed"],
  ["a stop reason that ACP does not have", [ends("bored")], "crash"],
  ["a cancel that nobody asked for", [ends("cancelled")], "crash"],
  ["an answer with no stop reason", [ends("end_turn", { stopReason: null })], "crash"],
])("a turn that ends in %s", async (_case, turn, reason) => {
  expect((await endingOf([opening(), turn])).reason).toBe(reason);
});

test("a crash keeps the exit code, the end of stderr and what was said before it", async () => {
  const dying = [says("Half a sen"), { print: "out of memory\n", to: "stderr" }, { exit: 3 }];
  const { report, messages } = await sessionWith(replaying(opening(), dying));
  expect(report).toMatchObject({
    ending: { reason: "crash", detail: "The agent exited with code 3." },
    stderr: "out of memory\n",
  });
  expect(messages[1].text).toBe("Half a sen");
});

test("an agent of another protocol version gets no prompt", async () => {
  const ending = await endingOf(answering("initialize", { protocolVersion: 2 }));
  expect(ending).toEqual({ reason: "crash", detail: "The agent speaks ACP version 2, not 1." });
});

test("a missing agent, or a host that cannot keep events, is reported and not thrown", async () => {
  const missing = await sessionWith({ argv: ["/no/such/agent"] });
  expect(missing.report.ending).toMatchObject({
    reason: "host-error",
    detail: expect.stringMatching(/does not exist/),
  });
  const onEvent = () => {
    throw new Error("No space left");
  };
  const ending = await endingOf([opening(), ends()], { onEvent });
  expect(ending).toEqual({ reason: "host-error", detail: "No space left" });
});

describe("cancel", () => {
  test.each(AGENTS)("tells %s, and leaves its command unfinished", async (agent) => {
    const controller = new AbortController();
    const launch = replaying(recording(`${agent}-cancel`));
    const { report, calls } = await sessionWith(launch, {
      signal: controller.signal,
      onEvent: (event) => event.command?.includes("setTimeout") && controller.abort(),
    });
    expect(report).toMatchObject({ ending: { reason: "cancelled" }, stopReason: "cancelled" });
    expect(calls.map(({ status }) => status)).toEqual(["unfinished"]);
    expect(await identityOf(startsOf(launch).at(-1).pid)).toBeUndefined();
  });

  test("reaches an agent that has yet to answer initialize", async () => {
    const controller = new AbortController();
    const given = { signal: controller.signal, onEvent: () => controller.abort() };
    expect(await endingOf([on("initialize")], given)).toEqual({ reason: "cancelled" });
  });

  test("answers an open permission request with cancelled", async () => {
    const controller = new AbortController();
    const { report, events } = await sessionWith(
      replaying(opening(), asks({}), ends("cancelled")),
      {
        permissions: "ask",
        signal: controller.signal,
        decide: () => new Promise(() => controller.abort()),
      },
    );
    expect(report.ending).toEqual({ reason: "cancelled" });
    const answer = events.findLast(({ method }) => method === "session/request_permission");
    expect(answer.frame.result).toEqual({ outcome: { outcome: "cancelled" } });
  });
});

describe("a person's answer", () => {
  const rejecting = { permissions: "ask", decide: choosing("reject_once") };

  test.each(["codex", "opencode"])(
    "that ends the turn of %s is recorded as that",
    async (agent) => {
      expect((await endingOf(recording(`${agent}-reject`), rejecting)).reason).toBe(
        "permission-rejected",
      );
    },
  );

  test("that the model works around leaves the trial to be judged", async () => {
    const entries = [opening(), asks({}), says("Then another way."), ends()];
    expect(await endingOf(entries, rejecting)).toEqual({ reason: "completed" });
  });

  test.each([undefined, "not-offered"])("of %s leaves the request unanswered", async (optionId) => {
    const given = { permissions: "ask", decide: async () => ({ optionId, by: "person" }) };
    const ending = await endingOf([opening(), asks({ title: "Deploy" }), ends()], given);
    expect(ending).toEqual({ reason: "permission-unanswered", detail: "Asked for: Deploy" });
  });

  test("may take longer than the time limit", async () => {
    const decide = (request) => sleep(1600).then(() => choosing("allow_once")(request));
    const given = { permissions: "ask", timeoutMs: 1500, decide } as const;
    const { report } = await sessionWith(replaying(opening(), asks({}), ends()), given);
    expect(report.ending).toEqual({ reason: "completed" });
    expect(report.durationMs).toBeLessThan(1500);
  });
});

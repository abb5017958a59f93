import { beforeAll, describe, expect, test, vi } from "vitest";
import { align } from "../../src/trace/align";
import {
  AGENTS,
  asks,
  ends,
  opening,
  openingOf,
  recording,
  replaying,
  ROOT,
  says,
  update,
} from "./replay";
import { sessionWith } from "./session";

const story = (agent: string, given = {}) =>
  sessionWith(replaying(recording(`${agent}-story`)), given);
const resultsOf = ({ events }) => events.filter(({ type }) => type === "tool-call-result");

describe.each(AGENTS)("the story as %s told it", (agent) => {
  let run: Awaited<ReturnType<typeof story>>;
  beforeAll(async () => void (run = await story(agent)));

  test("gives the same calls as from the others", () => {
    // Gemini's frames do not tell that the first test run failed.
    const firstRun = agent === "gemini" ? "completed" : "failed";
    expect(run.calls.map((call) => [call.kind, call.resource, call.command, call.status])).toEqual([
      ["read", "sum.js", undefined, "completed"],
      ["search", "sum", undefined, "completed"],
      ["execute", "node --test", "node --test", firstRun],
      ["edit", "sum.js", undefined, "completed"],
      ["edit", "CHANGELOG.md", undefined, "completed"],
      ["execute", "node --test", "node --test", "completed"],
    ]);
    expect(run.report).toMatchObject({
      ending: { reason: "completed" },
      metrics: { calls: 6, outsideCalls: 0 },
    });
  });

  test("keeps a command's output once, without fences or padding", () => {
    const { content, exitCode } = resultsOf(run)[2];
    expect(content.match(/ fail 1$/gm)).toHaveLength(1);
    expect(content).not.toMatch(/^```|^Exit code| {20}$/m);
    expect(exitCode).toBe(agent === "gemini" ? undefined : 1);
  });

  test("shows a new file as an edit with no earlier text", () => {
    const { edits } = run.events.findLast((event) => event.resource === "CHANGELOG.md");
    expect(edits).toEqual([
      { path: "CHANGELOG.md", newText: "# Changelog\n\n- Fix sum() to add.\n" },
    ]);
  });

  test("joins the pieces of each message, in their place among the calls", () => {
    expect(run.messages.map(({ before, text }) => [before, text])).toEqual([
      [0, "Make sum add."],
      [0, "I will read the file first."],
      [2, "Running the test."],
      [3, "sum() subtracts. Fixing it."],
      [6, "Fixed sum() to add its arguments; the test passes now."],
    ]);
  });

  test("matches exactly when it is told in another worktree", async () => {
    const relations = align(run.calls, (await story(agent)).calls).map((pair) => pair.relation);
    expect(relations).toEqual(Array(6).fill("exact"));
  });

  test("keeps the frames, with each answer under its request's method", () => {
    const prompts = run.events.filter((event) => event.method === "session/prompt");
    expect(prompts).toMatchObject([
      { direction: "sent", sessionId: run.report.sessionId },
      { direction: "received", frame: { result: { stopReason: "end_turn" } } },
    ]);
  });
});

test.each([
  ["gemini", "[MODE_UPDATE] yolo"],
  ["codex", "Warning: Model metadata was not found."],
])("what the program %s says is a notice, not the model's text", async (agent, text) => {
  const { messages } = await sessionWith(replaying(openingOf(agent), says(text), ends()));
  expect(messages[1]).toMatchObject({ channel: "notice", text });
});

test("an unknown agent's late updates are merged, and a path outside the trial is flagged", async () => {
  const call = { toolCallId: "c" };
  const { calls, report } = await sessionWith(
    replaying(
      opening(),
      update("tool_call", { ...call, title: "Reading", kind: "read" }),
      update("tool_call_update", { ...call, status: "completed", kind: null }),
      update("tool_call_update", { ...call, locations: [{ path: `${ROOT}/../notes.md` }] }),
      ends(),
    ),
  );
  expect(calls).toMatchObject([{ kind: "read", status: "completed", outside: true }]);
  expect(report.metrics.outsideCalls).toBe(1);
});

test("a command that Gemini ran elsewhere, and whose exit code it names, is flagged and failed", async () => {
  const content = (text: string) => [{ type: "content", content: { type: "text", text } }];
  const call = { toolCallId: "run_shell_command__1", title: "make", kind: "execute" };
  const { calls } = await sessionWith(
    replaying(
      openingOf("gemini"),
      update("tool_call", { ...call, content: content("[in /opt] (Build)") }),
      update("tool_call_update", {
        ...call,
        status: "completed",
        content: content("Command exited with code: 2"),
      }),
      ends(),
    ),
  );
  expect(calls).toMatchObject([{ command: "make", outside: true, status: "failed", exitCode: 2 }]);
});

test("a call with no title, or one that only a permission request describes, is kept", async () => {
  const logged = vi.spyOn(console, "error");
  const { calls } = await sessionWith(
    replaying(
      opening(),
      update("from_a_later_version", {}),
      update("tool_call", { toolCallId: "a", kind: "read", locations: [{ path: "a.js" }] }),
      asks({ toolCallId: "b", kind: "execute", title: "make" }),
      update("tool_call_update", { toolCallId: "b", status: "failed" }),
      ends(),
    ),
  );
  expect(calls.map(({ resource, status }) => [resource, status])).toEqual([
    ["a.js", "unfinished"],
    ["make", "failed"],
  ]);
  expect(logged).not.toHaveBeenCalled();
});

describe("tokens and cost", () => {
  const tokens = { inputTokens: 7000, cachedTokens: 1400, outputTokens: 350, totalTokens: 8750 };
  const counts = { calls: 6, outsideCalls: 0 };
  const price = { input: 2, output: 10, cached: 0.5 };
  const prices = { "gpt-6.3-astra": price, auto: price, default: price };
  const computed = { ...tokens, costUsd: 0.0182, costSource: "computed" };

  test.each([
    ["claude", prices, { ...tokens, costUsd: 0.04032, costSource: "reported" }],
    ["codex", {}, tokens],
    ["codex", prices, computed],
    ["gemini", {}, tokens],
    ["gemini", prices, computed],
    // Its token counts cover the last request alone.
    ["opencode", {}, { costUsd: expect.closeTo(0.02667), costSource: "reported" }],
  ])("mean the same for %s (case %#)", async (agent, prices, metrics) => {
    const { report } = await story(agent, { prices });
    expect(report.metrics).toEqual({ ...counts, ...metrics });
  });

  const usage = { inputTokens: 100, outputTokens: 10, cachedReadTokens: 40, totalTokens: 150 };
  const subagent = update("tool_call", {
    toolCallId: "c",
    title: "Task",
    name: "Task",
    kind: "think",
  });
  const byModel = (...models: string[]) => ({
    quota: { model_usage: models.map((model) => ({ model, token_count: usage })) },
  });
  const cost = (amount: number, currency: string) =>
    update("usage_update", { used: 1, size: 9, cost: { amount, currency } });

  test.each([
    [
      "input that includes the cache",
      [opening(), ends("end_turn", { usage: { ...usage, totalTokens: 110 } })],
      110,
    ],
    [
      "reasoning that is counted beside the output",
      [opening(), ends("end_turn", { usage: { ...usage, totalTokens: 170 } })],
      170,
    ],
    [
      "Claude's subagents",
      [openingOf("claude"), subagent, ends("end_turn", { usage, _meta: byModel("a", "b") })],
      300,
    ],
    [
      "subagents that may not be counted",
      [opening(), subagent, ends("end_turn", { usage })],
      undefined,
    ],
    [
      "zeros",
      [
        opening(),
        cost(0, "USD"),
        ends("end_turn", { usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 } }),
      ],
      undefined,
    ],
    ["another currency", [opening(), cost(3, "EUR"), ends()], undefined],
    ["a turn that was cut short", [opening(), cost(3, "USD"), { exit: 1 }], undefined],
  ])("give a true total or none for %s", async (_case, entries, totalTokens) => {
    const { metrics } = (await sessionWith(replaying(...entries))).report;
    expect([metrics.totalTokens, metrics.costUsd]).toEqual([totalTokens, undefined]);
  });
});

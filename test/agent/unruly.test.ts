import { expect, test, vi } from "vitest";
import { probeAgent } from "../../src/agent/probe";
import { LIMITS } from "../../src/evidence/limits";
import { identityOf } from "../../src/platform/process/identity";
import { ends, on, opening, replaying, says, startsOf, update } from "./replay";
import { sessionWith } from "./session";

// The real limit would take minutes to reach.
vi.mock(import("../../src/evidence/limits"), async (original) => {
  const limits = await original();
  return { ...limits, LIMITS: { ...limits.LIMITS, frameBytes: 2 ** 20, trajectoryBytes: 2 ** 22 } };
});

const lineOf = ({ frame }) => `${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`;
const FOR_EVER = 1e15;

test.concurrent("an agent that never answers initialize is not judged, and is ended", async () => {
  const launch = replaying(on("initialize"));
  const { report } = await sessionWith(launch, { timeoutMs: 1 });
  expect(report.ending).toMatchObject({
    reason: "crash",
    detail: expect.stringMatching(/did not open a session/),
  });
  expect(await identityOf(startsOf(launch)[0].pid)).toBeUndefined();
});

test.concurrent("a probe gives up on such an agent, and shows what it printed", async () => {
  const launch = replaying(on("initialize"), { print: "Welcome! Press any key.\n" });
  await expect(probeAgent(launch, { timeoutMs: 1 })).rejects.toThrow(
    /did not answer within \d+ seconds.*ACP mode.*Press any key/s,
  );
});

test.concurrent("an agent that ignores its prompt and the cancel runs out of time", async () => {
  const launch = replaying(opening());
  const { report, events } = await sessionWith(launch, { timeoutMs: 50 });
  expect(report.ending).toEqual({ reason: "timeout" });
  expect(events.at(-1)).toMatchObject({ direction: "sent", method: "session/cancel" });
  expect(await identityOf(startsOf(launch)[0].pid)).toBeUndefined();
});

test.concurrent("garbage between frames is kept aside and harms nothing", async () => {
  const garbage = 'Loading…\r\n{"jsonrpc": \n[1, 2]\nnull\n{"level":"info"}\n\0\u001b[2J\n';
  const launch = replaying(opening(), { print: garbage, times: 5000 }, says("Done."), ends());
  const { report, messages } = await sessionWith(launch);
  expect(report.ending).toEqual({ reason: "completed" });
  expect(report.stderr).toMatch(/^Loading….*characters left out/s);
  expect(messages[1].text).toBe("Done.");
});

test.concurrent.each([
  ["one endless line", "x".repeat(10_000), /A message from the agent .* limit is 1 MiB/],
  ["endless garbage", "garbage\n".repeat(1000), /The agent's output .* limit is 4 MiB/],
  ["endless updates", lineOf(says("More. ")), /trace passed the limit of 4 MiB/],
])("%s ends the trial at a stated limit", async (_case, print, detail) => {
  const { report, events } = await sessionWith(replaying(opening(), { print, times: FOR_EVER }));
  expect(report.ending).toEqual({ reason: "crash", detail: expect.stringMatching(detail) });
  expect(JSON.stringify(events).length).toBeLessThan(LIMITS.trajectoryBytes);
});

test.concurrent("a long output keeps its start and its end", async () => {
  const rawOutput = `start ${"x".repeat(3 * LIMITS.outputBytes)} end`;
  const call = update("tool_call", {
    toolCallId: "c",
    title: "make",
    status: "completed",
    rawOutput,
  });
  const { events } = await sessionWith(replaying(opening(), call, ends()));
  const { content } = events.find((event) => event.type === "tool-call-result");
  expect(content).toMatch(/^start x+\n\[\d+ characters left out\]\nx+ end$/);
  const longest = Math.max(...events.map((event) => JSON.stringify(event).length));
  expect(longest).toBeLessThan(LIMITS.outputBytes + 1000);
});

import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { textAt } from "../../src/extension/diffs/events";
import { TraceFeed } from "../../src/extension/workbench/trace-feed";
import { traceFold } from "../../src/trace/trace";
import { folderWith } from "../support/repository";

const started = (toolCallId: string, command: string) => ({
  ...{ type: "tool-call-started", toolCallId, toolName: "Bash", kind: "execute" },
  ...{ argumentsKey: command, input: { command } },
});
const result = (toolCallId: string, content: string) => ({
  ...{ type: "tool-call-result", toolCallId, content, isError: false },
});
const linesOf = (...events: object[]) =>
  events.map((event) => `${JSON.stringify(event)}\n`).join("");

function feedOf(text: string, growing = { now: false }) {
  const path = join(folderWith({ "trajectory.jsonl": text }), "trajectory.jsonl");
  const feed = new TraceFeed({
    path,
    owner: () => ({ name: "Baseline" }),
    isGrowing: () => growing.now,
  });
  const page = new AbortController();
  return { feed, path, page, next: () => feed.next(page.signal) };
}

test("events go out without bodies, and each call's own come on request, even if ids repeat", async () => {
  const { feed, next } = feedOf(
    linesOf(started("a", "café"), result("a", "first"), started("a", "ls"), result("a", "second")),
  );
  const { events } = await next();
  expect(JSON.stringify(events)).not.toMatch(/first|second/);
  const { add, trace } = traceFold();
  events.forEach(add);
  const bodies = await Promise.all(trace.calls.map(({ id }) => feed.bodyOf(id)));
  expect(bodies.map(({ input, output }) => [input.text, output.text])).toEqual([
    ["command: café", "first"],
    ["command: ls", "second"],
  ]);
});

test.each([
  ["short", { text: "short", cut: false }],
  ["x".repeat(5000), { text: "x".repeat(4000), cut: true }],
  ["x\n".repeat(50), { text: "x\n".repeat(40).trimEnd(), cut: true }],
])("a preview is bounded, and says when it is cut (%#)", async (content, preview) => {
  const { feed, next } = feedOf(linesOf(started("a", "ls"), result("a", content)));
  const [{ toolCallId }] = (await next()).events;
  expect((await feed.bodyOf(toolCallId)).output).toEqual(preview);
});

test("a line of megabytes reads like any other", async () => {
  const long = "é\n".repeat(1e6);
  const { feed, next } = feedOf(
    linesOf(started("a", "ls"), result("a", long), started("b", "pwd")),
  );
  const events = [await next(), await next(), await next()].flatMap((batch) => batch.events);
  expect(events).toMatchObject([{ argumentsKey: "ls" }, { content: "" }, { argumentsKey: "pwd" }]);
  const callId = events[0].toolCallId;
  expect((await feed.bodyOf(callId)).output).toEqual({ text: long.slice(0, 79), cut: true });
  expect(await textAt({ line: feed.lineOf(callId, "output") })).toBe(long);
});

test("lines that are no events are counted", async () => {
  const { next } = feedOf(`{"type":\n${linesOf({ type: "other" }, started("a", "ls"))}`);
  expect(await next()).toMatchObject({ events: [{ toolName: "Bash" }], skippedLines: 2 });
});

test("a growing file is followed to its last line", async () => {
  const growing = { now: true };
  const { path, next } = feedOf(linesOf(started("a", "ls")), growing);
  expect([(await next()).progress, (await next()).progress]).toEqual(["loading", "live"]);
  const waiting = next();
  appendFileSync(path, linesOf(result("a", "done")));
  growing.now = false;
  expect((await waiting).events).toMatchObject([{ type: "tool-call-result" }]);
  expect((await next()).progress).toBe("complete");
});

test("waiting for more ends when the page goes", async () => {
  const { page, next } = feedOf("", { now: true });
  await next();
  const waiting = next();
  page.abort();
  expect(await waiting).toBeUndefined();
});

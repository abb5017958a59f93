import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { callFactsOf } from "../../src/trace/canonical";
import type { TraceEvent } from "../../src/trace/events";
import { firstDivergence, phasesOf } from "../../src/trace/phases";
import { resourceLedger } from "../../src/trace/resources";
import { traceFold, withoutBodies } from "../../src/trace/trace";
import { callsOf } from "./calls";

function fold(events: TraceEvent[]) {
  const { add, close, trace } = traceFold();
  events.forEach(add);
  close();
  return trace;
}

const write = (path: string) =>
  callFactsOf({ toolName: "Write", input: { path, content: "BODY" } }, {});

describe("the fold", () => {
  it("merges late facts, joins pieces of a message and counts turns", () => {
    const trace = fold([
      { type: "user-message", text: "Go" },
      { type: "agent-message", channel: "text", text: "On " },
      { type: "protocol-frame", direction: "received", method: "session/update", sessionId: "s" },
      { type: "agent-message", channel: "text", text: "it" },
      {
        type: "tool-call-started",
        at: 5,
        toolCallId: "a",
        ...callFactsOf({ toolName: "Write" }, {}),
      },
      {
        type: "tool-call-result",
        at: 9,
        toolCallId: "a",
        content: "",
        isError: false,
        exitCode: 2,
      },
      { type: "tool-call-updated", toolCallId: "a", ...write("x.js") },
      { type: "user-message", text: "Again" },
      { type: "tool-call-started", toolCallId: "b", ...write("y.js") },
    ]);
    expect(trace.calls).toMatchObject([
      { id: "a", status: "failed", editedPaths: ["x.js"], turn: 1, startedAt: 5, endedAt: 9 },
      { id: "b", status: "unfinished", turn: 2, startedAt: undefined },
    ]);
    expect(trace.messages.map(({ text, before, turn }) => [text, before, turn])).toEqual([
      ["Go", 0, 1],
      ["On it", 0, 1],
      ["Again", 1, 2],
    ]);
    expect(trace.frames).toEqual({
      sent: 0,
      received: 1,
      methods: [{ method: "session/update", count: 1 }],
      sessionIds: ["s"],
    });
  });

  const toolCallId = fc.constantFrom("a", "b", "c");
  const anyEvents = fc.array(
    fc.oneof(
      fc.record({ type: fc.constant("user-message"), text: fc.constantFrom("x", "y") }),
      fc.record({
        type: fc.constant("agent-message"),
        channel: fc.constantFrom("text", "thought"),
        text: fc.constantFrom("p", "q"),
      }),
      fc
        .tuple(
          fc.constantFrom("tool-call-started", "tool-call-updated"),
          toolCallId,
          fc.constantFrom("x.js", "y.js"),
        )
        .map(([type, id, path]) => ({ type, toolCallId: id, ...write(path) })),
      fc.record({
        type: fc.constant("tool-call-result"),
        toolCallId,
        content: fc.constant("BODY"),
        isError: fc.boolean(),
      }),
    ),
    { size: "medium" },
  ) as fc.Arbitrary<TraceEvent[]>;
  const holds = (property: (events: TraceEvent[]) => void) => () =>
    fc.assert(fc.property(anyEvents, property), { seed: 3, numRuns: 300 });

  it(
    "gives the same trace without bodies, and keeps none",
    holds((events) => {
      const light = events.map(withoutBodies);
      expect(fold(light)).toEqual(fold(events));
      expect(JSON.stringify([light, fold(events)])).not.toContain("BODY");
    }),
  );

  it(
    "loses no text and keeps messages in order",
    holds((events) => {
      const { messages } = fold(events);
      const places = messages.map(({ before }) => before);
      expect(messages.map(({ text }) => text).join("")).toBe(
        events.map((event) => ("text" in event ? event.text : "")).join(""),
      );
      expect(places).toEqual(places.toSorted((a, b) => a - b));
    }),
  );

  it(
    "gives each call the last result that came before its id was used again",
    holds((events) => {
      const { calls } = fold(events);
      for (const id of ["a", "b", "c"]) {
        const statuses: string[] = [];
        for (const event of events.filter(
          (each) => "toolCallId" in each && each.toolCallId === id,
        )) {
          if (event.type === "tool-call-result") {
            if (statuses.pop()) statuses.push(event.isError ? "failed" : "completed");
          } else if (event.type === "tool-call-started" || statuses.length === 0)
            statuses.push("unfinished");
        }
        expect(calls.filter((call) => call.id === id).map(({ status }) => status)).toEqual(
          statuses,
        );
      }
    }),
  );
});

describe("phases", () => {
  const names = (...lines: string[]) =>
    phasesOf(callsOf(...lines)).map(({ name, start, end }) => `${name} ${end - start}`);

  it("follow a story from orientation to delivery", () => {
    expect(
      names(
        "Bash ls",
        "Read README.md",
        "Grep sum",
        "TodoWrite",
        "Edit a.js",
        "Bash npm install",
        "Bash node --test!",
        "Read a.js",
        "Edit a.js",
        "Bash cd lib && pytest -q",
        "Bash git commit -m 'Fix test'",
      ),
    ).toEqual([
      "Orient 2",
      "Discover 2",
      "Change 1",
      "Execute 1",
      "Verify 1",
      "Diagnose 1",
      "Recover 1",
      "Verify 1",
      "Deliver 1",
    ]);
  });

  it("take a search that finds nothing for no failure", () => {
    expect(names("Grep x!", "Read a.js")).toEqual(["Discover 2"]);
  });

  it("show the first call and the first phase in which two runs differ", () => {
    const careful = callsOf("Read a.js", "Read b.js", "Bash npm test", "Edit a.js");
    expect(firstDivergence(careful, careful)).toBeUndefined();
    expect(firstDivergence(careful, callsOf("Read a.js", "Edit a.js"))).toEqual({
      call: 1,
      phase: {
        left: { name: "Verify", start: 2, end: 3 },
        right: { name: "Change", start: 1, end: 2 },
      },
    });
    expect(firstDivergence(callsOf("Read a.js"), callsOf("Read b.js"))).toEqual({ call: 0 });
  });
});

it("lists which run used and changed each resource", () => {
  const ledger = resourceLedger(
    callsOf("Read a.js", "Edit a.js", "Grep a.js"),
    callsOf("Edit a.js!", "Bash make"),
  );
  expect(ledger).toMatchObject([
    {
      resource: "a.js",
      type: "file",
      usedBy: "both",
      left: { calls: [0, 1], edited: true },
      right: { calls: [0], edited: false },
    },
    { resource: "a.js", type: "pattern", usedBy: "left" },
    { resource: "make", type: "command", usedBy: "right" },
  ]);
});

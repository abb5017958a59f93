import { readdirSync, readFileSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { LIMITS } from "../../src/evidence/limits";
import { stepsOf } from "../../src/history/atif";
import { openSession, readTrace } from "../../src/history/session-file";
import { sha256 } from "../../src/platform/digest";
import { align } from "../../src/trace/align";
import type { Trace } from "../../src/trace/trace";
import { seeded } from "../support/random";
import { folderWith } from "../support/repository";
import {
  fixture,
  jsonLines,
  opencodeDatabase,
  piSession,
  recording,
  REQUEST,
  STORY,
} from "./homes";
import { callsIn, fileWith, read, requestsIn } from "./reading";
import { pretty, item, SESSIONS, neutralLines } from "./sessions";

describe.each(SESSIONS)("%s", (_name, format, text) => {
  it("gives the story's request and calls", async () => {
    const found = await read(text);
    expect(found).toMatchObject({ format, skippedLines: 0 });
    expect(requestsIn(found.trace)).toEqual([REQUEST]);
    expect(callsIn(found.trace)).toEqual(STORY);
    expect(new Set(found.trace.calls.map(({ id }) => id)).size).toBe(6);
  });

  it("pairs exactly with another agent's, but for Claude's narrower search", async () => {
    const pairs = align(
      (await read(text)).trace.calls,
      (await read(piSession("/other"))).trace.calls,
    );
    const search = format === "claude-code" ? "same-resource" : "exact";
    expect(pairs.map(({ relation }) => relation)).toEqual([
      "exact",
      search,
      "exact",
      "exact",
      "exact",
      "exact",
    ]);
  });

  it("reads the same with a byte order mark and CRLF, in UTF-16, or with other line ends", async () => {
    const saved = `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    for (const content of [
      saved,
      Buffer.from(saved, "utf16le"),
      text.trimEnd(),
      text.replaceAll("\n", "\r"),
    ]) {
      expect(await read(content)).toEqual(await read(text));
    }
  });

  it("reads back from ATIF to the same calls", async () => {
    const steps = await stepsOf((await openSession(fileWith(text))).events());
    const { trace } = await read(pretty({ schema_version: "ATIF-v1.7", steps }));
    const untimed = ({ calls }: Trace) => calls.map((call) => ({ ...call, startedAt: undefined }));
    expect(untimed(trace)).toEqual(untimed((await read(text)).trace));
  });
});

it("reads Qoder's events, mixed with the other lines that catalogs hold", async () => {
  const { trace, format, skippedLines } = await read(
    jsonLines(
      {
        type: "tool.requested",
        toolInvocationId: "a",
        toolName: "Read",
        filePath: "/p/a.js",
        cwd: "/p",
      },
      { type: "tool.execution.finished", toolInvocationId: "a" },
      {
        event: {
          type: "tool.requested",
          toolInvocationId: "b",
          toolName: "Bash",
          commandText: "make",
        },
      },
      { type: "tool.execution.finished", toolInvocationId: "b", success: false },
      {
        message: {
          content: [{ type: "tool_use", id: "c", name: "Grep", input: { pattern: "x" } }],
        },
      },
      { message: { content: [{ type: "tool_result", tool_use_id: "c", is_error: true }] } },
      neutralLines[0],
    ),
  );
  expect([format, skippedLines]).toEqual(["qoder", 0]);
  expect(callsIn(trace)).toEqual([
    "read a.js completed",
    "execute make failed",
    "search x failed",
    "read sum.js unfinished",
  ]);
});

describe("Codex's long commands", () => {
  it("count once when the event comes after the turn was cancelled", async () => {
    expect((await readTrace(fixture("codex-cancelled.jsonl"))).trace.calls).toMatchObject([
      { kind: "execute", status: "failed" },
    ]);
  });

  it("are unfinished when only the script was recorded", async () => {
    const lines = recording("codex-cancelled.jsonl").split("\n");
    const { trace } = await read(
      lines.slice(0, lines.findIndex((line) => line.includes("tools.exec_command")) + 1).join("\n"),
    );
    expect(trace.calls).toMatchObject([
      { command: expect.stringContaining("setTimeout"), status: "unfinished" },
    ]);
  });

  it("end with the poll that sees them exit", async () => {
    const output = (call_id: string, state: string) =>
      item({ type: "function_call_output", call_id, output: `Chunk ID: 1\n${state}\nOutput:\n` });
    const { trace } = await read(
      jsonLines(
        item({
          type: "function_call",
          call_id: "a",
          name: "exec_command",
          arguments: '{"cmd":"make"}',
        }),
        output("a", "Process running with session ID 7"),
        item({
          type: "function_call",
          call_id: "b",
          name: "write_stdin",
          arguments: '{"session_id":7,"chars":""}',
        }),
        output("b", "Process exited with code 2"),
      ),
    );
    expect(trace.calls).toMatchObject([{ command: "make", status: "failed", exitCode: 2 }]);
  });
});

describe("messy files", () => {
  it("count damaged, unknown and cut lines, and keep the rest", async () => {
    const text = `Warning: noise\n{"cut":1,\n{"type":"from-the-future"}\n\n42\n${recording("claude.jsonl")}{"type":"user","mess`;
    const { trace, skippedLines } = await read(text);
    expect([callsIn(trace), skippedLines]).toEqual([STORY, 5]);
  });

  it("keep what a document held before it was cut", async () => {
    const text = `Exporting session\n${recording("opencode.json")}`;
    const { trace, skippedLines } = await read(text.slice(0, text.indexOf('"tool": "bash"')));
    expect([callsIn(trace).slice(0, 2), skippedLines]).toEqual([STORY.slice(0, 2), 1]);
  });

  it("may come from Windows", async () => {
    const text = recording("claude.jsonl", "C:\\Users\\Zoë\\app").replaceAll("app/", "app\\\\");
    expect(callsIn((await read(text)).trace)).toEqual(STORY);
  });

  it("may hold a line far longer than a chunk, whose output is bounded", async () => {
    const content = "é".repeat(3_000_000);
    const session = await openSession(
      fileWith(jsonLines(neutralLines[0], { ...neutralLines[1], content })),
    );
    const outputs = [];
    for await (const each of session.events()) if ("content" in each) outputs.push(each.content);
    expect(outputs).toEqual([`${content.slice(0, LIMITS.outputBytes - 1)}…`]);
  });

  it.each([
    ["nothing", ""],
    ["prose", "# Notes\n\nSome text.\n"],
    ["other JSON", pretty({ name: "package", messages: [] })],
    ["other lines", jsonLines({ type: "message", level: "info" }, { id: 1, timestamp: 2 })],
    ["a list of numbers", "[1, 2]"],
    ["an image", Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 0xff])],
  ])("that hold %s are no session", async (_name, content) => {
    await expect(openSession(fileWith(content))).rejects.toThrow("is not an agent session");
    await expect(read(content)).rejects.toMatchObject({ name: "InputError" });
  });

  it("say when a session is empty, missing, a folder or too large", async () => {
    const stub = recording("gemini.jsonl").split("\n").slice(0, 3).join("\n");
    const huge = fileWith("{");
    truncateSync(huge, LIMITS.sessionBytes + 1);
    await expect(read(stub)).rejects.toThrow("holds no request and no call");
    await expect(readTrace(join(folderWith(), "none"))).rejects.toThrow("does not exist");
    await expect(readTrace(folderWith())).rejects.toThrow("is a folder");
    await expect(readTrace(huge)).rejects.toThrow("the limit is 2048 MiB");
  });
});

it("reads on when fields hold values of other types", async () => {
  const random = seeded(5);
  const odd = [null, 7, "text", [], [null], {}, { toString: 1 }, true];
  const spoil = (_key: string, value: unknown) =>
    random() < 0.04 ? structuredClone(odd[Math.floor(random() * odd.length)]) : value;
  for (const [, , text] of SESSIONS.filter(([name]) => !name.includes("server-sent"))) {
    const isDocument = /^[{[]\n/.test(text);
    const values = (isDocument ? [text] : text.trimEnd().split("\n")).map((json) =>
      JSON.parse(json),
    );
    for (let round = 0; round < 20; round++) {
      const outcome = await read(
        values.map((value) => JSON.stringify(value, spoil)).join("\n"),
      ).then(
        ({ trace }) =>
          trace.calls.every(({ id, tool }) => typeof id === "string" && typeof tool === "string"),
        (error) => error.name === "InputError" || error.stack,
      );
      expect(outcome).toBe(true);
    }
  }
});

describe("opencode's database", () => {
  it("is read with its write-ahead log while opencode has it open, and is not touched", async () => {
    const folder = folderWith();
    const path = join(folder, "opencode.db");
    const database = opencodeDatabase(path, recording("opencode.json"), "s");
    const state = () => [
      readdirSync(folder),
      ...["", "-wal"].map((end) => sha256(readFileSync(path + end))),
      readdirSync(tmpdir()),
    ];
    const before = state();
    expect(readFileSync(path, "latin1")).not.toContain("sum.js");
    expect(callsIn((await readTrace(path)).trace)).toEqual(STORY);
    expect(state()).toEqual(before);
    database.close();
  });

  it("is told from a damaged one", async () => {
    await expect(read(`SQLite format 3\0${"x".repeat(5000)}`)).rejects.toThrow(
      "cannot be read as opencode's database",
    );
  });
});

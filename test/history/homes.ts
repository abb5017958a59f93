// Recorded sessions of one story, placed in a scratch home as each agent would keep them.
import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import sqlite from "node-sqlite3-wasm";
import { writeFiles } from "../support/repository";

export const REQUEST = "The test in sum.test.js fails. Fix the bug and add a changelog entry.";
export const RECORDED_AT = Date.parse("2027-01-02T09:00:00Z");

/** Each call of the story, as kind, resource and status. */
export const STORY = [
  "read sum.js completed",
  "search sum completed",
  "execute node --test failed",
  "edit sum.js completed",
  "edit CHANGELOG.md completed",
  "execute node --test completed",
];

export const fixture = (name: string) => join(import.meta.dirname, "fixtures", name);

/** A recording's text, as if it had been made in `cwd` at `commit`. */
export function recording(name: string, cwd = "/workspace/main", commit?: string) {
  const text = readFileSync(fixture(name), "utf8").replaceAll("/workspace/main", () =>
    JSON.stringify(cwd).slice(1, -1),
  );
  return commit ? text.replace(/32e0869\w*/g, (found) => commit.slice(0, found.length)) : text;
}

export const jsonLines = (...records: unknown[]) =>
  records.map((record) => `${JSON.stringify(record)}\n`).join("");

let count = 0;

export function recordedSession(
  home: string,
  agent: "claude" | "codex" | "gemini" | "opencode" | "pi",
  cwd: string,
  commit?: string,
) {
  const id = `s${++count}`;
  const text = (name: string) => recording(name, cwd, commit);
  const write = {
    claude: () =>
      writeFiles(home, {
        [`.claude/projects/${cwd.replace(/\W/g, "-")}/${id}.jsonl`]: text("claude.jsonl"),
      }),
    codex: () =>
      writeFiles(home, { [`.codex/sessions/2027/01/02/rollout-${id}.jsonl`]: text("codex.jsonl") }),
    gemini: () =>
      writeFiles(home, {
        [`.gemini/tmp/${id}/.project_root`]: cwd,
        [`.gemini/tmp/${id}/chats/session-${id}.jsonl`]: text("gemini.jsonl"),
      }),
    opencode: () =>
      opencodeDatabase(
        join(home, ".local/share/opencode/opencode.db"),
        text("opencode.json"),
        id,
      ).close(),
    pi: () => writeFiles(home, { [`.pi/agent/sessions/--project--/${id}.jsonl`]: piSession(cwd) }),
  };
  write[agent]();
}

/** Until the database is closed, the session is only in its write-ahead log. */
export function opencodeDatabase(path: string, exported: string, id: string) {
  mkdirSync(dirname(path), { recursive: true });
  const database = new sqlite.Database(path);
  database.exec(`PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS session (id, parent_id, directory, time_created);
    CREATE TABLE IF NOT EXISTS message (id, session_id, time_created, data);
    CREATE TABLE IF NOT EXISTS part (id, message_id, data);`);
  const { info: session, messages } = JSON.parse(exported);
  database.run("INSERT INTO session VALUES (?, NULL, ?, ?)", [
    id,
    session.directory,
    session.time.created,
  ]);
  for (const { info, parts } of messages) {
    database.run("INSERT INTO message VALUES (?, ?, ?, ?)", [
      id + info.id,
      id,
      info.time.created,
      JSON.stringify(info),
    ]);
    for (const part of parts) {
      database.run("INSERT INTO part VALUES (?, ?, ?)", [
        part.id,
        id + info.id,
        JSON.stringify(part),
      ]);
    }
  }
  return database;
}

/** The story's calls as Pi's tools take them, with whether each failed. */
export const storyCalls = (cwd: string) =>
  [
    ["read", { path: `${cwd}/sum.js` }],
    ["grep", { pattern: "sum" }],
    ["bash", { command: "node --test" }],
    ["edit", { path: "sum.js", oldText: "return a - b;", newText: "return a + b;" }],
    ["write", { path: "CHANGELOG.md", content: "# Changelog\n\n- Fix sum() to add.\n" }],
    ["bash", { command: "node --test" }],
  ].map(([name, input], index) => ({ id: `c${index}`, name, input, failed: index === 2 }));

export function piSession(cwd: string, hasIds = true) {
  const timestamp = new Date(RECORDED_AT).toISOString();
  const messages = storyCalls(cwd).flatMap(({ id, name, input, failed }) => [
    {
      role: "assistant",
      model: "model-a",
      content: [{ type: "toolCall", id, name, arguments: input }],
    },
    {
      role: "toolResult",
      toolCallId: id,
      content: [{ type: "text", text: "output" }],
      isError: failed,
    },
  ]);
  const entries = [{ role: "user", content: REQUEST }, ...messages].map((message, index) => ({
    type: "message",
    ...(hasIds && { id: `e${index}`, parentId: index === 0 ? null : `e${index - 1}` }),
    timestamp,
    message,
  }));
  return jsonLines({ type: "session", id: "p", timestamp, cwd }, ...entries);
}

import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import type { PastRun } from "../../src/history/adapter";
import { fileAdapter } from "../../src/history/adapters";
import { sha256 } from "../../src/platform/digest";
import { folderWith, writeFiles } from "../support/repository";
import {
  jsonLines,
  piSession,
  RECORDED_AT,
  recordedSession,
  recording,
  REQUEST,
  STORY,
} from "./homes";
import { callsOf, project } from "./project";

const startOf = ({ start }: PastRun) =>
  start && `${start.basis} ${JSON.parse(Buffer.from(start.plan).toString()).commit}`;
const filesBelow = (...folders: string[]) =>
  folders.map((folder) => readdirSync(folder, { recursive: true }).sort());

describe.each([
  ["claude", "claude-code"],
  ["codex", "codex"],
  ["gemini", "gemini-cli"],
  ["opencode", "opencode"],
  ["pi", "pi"],
] as const)("the store of %s", (agent, id) => {
  it("lists sessions of the repository, its subfolders and worktrees, but no others", async () => {
    const { root, git, home, adapter } = await project();
    const [linked, trial] = [
      join(folderWith(), "linked"),
      join(tmpdir(), `forkpoint-${agent}`, "w1"),
    ];
    for (const folder of [linked, trial]) git("worktree", "add", "--detach", folder);
    for (const cwd of [root, join(root, "lib"), linked, trial, `${root}-other`])
      recordedSession(home, agent, cwd);

    const items = await adapter(id).list();
    expect(items.map(({ title }) => title)).toEqual([REQUEST, REQUEST, REQUEST]);
    expect(JSON.stringify(items)).not.toContain(tmpdir());
    const runs = await Promise.all(items.map((item) => adapter(id).resolve(item.id).then(callsOf)));
    expect(runs.map(([first]) => first).sort()).toEqual([
      "read lib/sum.js completed",
      STORY[0],
      STORY[0],
    ]);
  });

  it("resolves a session without creating anything", async () => {
    const { root, home, adapter } = await project();
    expect(await adapter(id).list()).toEqual([]);
    recordedSession(home, agent, root);
    const before = filesBelow(root, home);
    const [item] = await adapter(id).list();
    const past = await adapter(id).resolve(item.id);
    expect(past).toMatchObject({
      turns: [REQUEST],
      turn: 1,
      requestVerified: true,
      identity: { model: expect.any(String) },
    });
    expect(await callsOf(past)).toEqual(STORY);
    expect(filesBelow(root, home)).toEqual(before);
    await expect(adapter(id).resolve("../x")).rejects.toThrow("no longer has that session");
  });
});

it("finds sessions in the older layouts of Gemini CLI and opencode", async () => {
  const { root, home, adapter } = await project();
  const { info, messages } = JSON.parse(recording("opencode.json", root));
  const storage = ".local/share/opencode/storage";
  const chat = { sessionId: "s", projectHash: "", messages: [{ type: "user", content: "Old" }] };
  writeFiles(home, {
    [`.gemini/tmp/${sha256(join(root, "lib"))}/chats/session-1.json`]: JSON.stringify(
      chat,
      undefined,
      2,
    ),
    [`${storage}/session/p/${info.id}.json`]: JSON.stringify(info),
  });
  for (const message of messages) {
    writeFiles(home, {
      [`${storage}/message/${info.id}/${message.info.id}.json`]: JSON.stringify(message.info),
    });
    for (const part of message.parts)
      writeFiles(home, {
        [`${storage}/part/${message.info.id}/${part.id}.json`]: JSON.stringify(part),
      });
  }
  expect(await adapter("gemini-cli").list()).toMatchObject([{ title: "Old" }]);
  const [item] = await adapter("opencode").list();
  expect(await callsOf(await adapter("opencode").resolve(item.id))).toEqual(STORY);
});

describe("turns", () => {
  const user = (content: unknown, more = {}) => ({
    type: "user",
    message: { role: "user", content },
    ...more,
  });
  const reads = (id: string, more = {}) => ({
    type: "assistant",
    message: {
      model: `model-${id}`,
      content: [{ type: "tool_use", id, name: "Read", input: { file_path: id } }],
    },
    ...more,
  });
  const result = (id: string) => user([{ type: "tool_result", tool_use_id: id }]);
  const session = jsonLines(
    user("<command-name>/model</command-name>"),
    user("<local-command-stdout>Set</local-command-stdout>"),
    user(
      [
        { type: "text", text: "<system-reminder>\nBe good\n</system-reminder>" },
        { type: "text", text: "<task>First</task>" },
      ],
      { uuid: "1" },
    ),
    reads("a"),
    user("<task>First</task>", { uuid: "1" }),
    user("[Request interrupted by user]"),
    user([
      { type: "text", text: "<ide_opened_file>a.js</ide_opened_file>" },
      { type: "text", text: "Second" },
    ]),
    result("a"),
    user("Do part of it", { isSidechain: true }),
    reads("sub", { isSidechain: true }),
    { type: "system", subtype: "compact_boundary" },
    user("Summary", { isCompactSummary: true }),
    reads("b"),
    result("b"),
    user(
      "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>lib</command-args>",
    ),
    user("The expanded prompt", { isMeta: true }),
    reads("c"),
  );

  it("are what the person typed, each with its own calls and model", async () => {
    const { imported } = await project();
    const [first, second] = [await imported(session), await imported(session, 2)];
    expect(first.turns).toEqual(["<task>First</task>", "Second", "/review lib"]);
    expect([await callsOf(first), await callsOf(second)]).toEqual([
      ["read a completed"],
      ["read b completed"],
    ]);
    expect([first, second].map((past) => [past.requestVerified, past.identity.model])).toEqual([
      [true, "model-a"],
      [false, "model-b"],
    ]);
    await expect(imported(session, 4)).rejects.toThrow("no turn 4. Choose one from 1 to 3");
  });

  it("name what a fresh run will lack", async () => {
    const { gaps } = await (await project()).imported(`${session}{"cut`, 2);
    const expected = [
      "nothing points to a commit",
      "1 earlier turn",
      "editor context",
      "subagents",
      "compacted",
      "1 line",
    ];
    expect(gaps).toEqual(expected.map((words) => expect.stringContaining(words)));
  });

  it("follow a session that goes on", async () => {
    const { repository } = await project();
    const path = join(folderWith({ session }), "session");
    const adapter = fileAdapter(repository, path);
    await adapter.resolve("");
    appendFileSync(path, jsonLines(user("Fourth")));
    expect((await adapter.resolve("", 4)).turns.at(-1)).toBe("Fourth");
  });
});

describe("the start", () => {
  /** Runs git as if `days` days after the recordings. */
  const gitAt = (root: string, days: number, ...args: string[]) => {
    const date = new Date(RECORDED_AT + days * 86_400_000).toISOString();
    const env = { ...process.env, GIT_COMMITTER_DATE: date, GIT_AUTHOR_DATE: date };
    execFileSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.invalid", ...args], {
      cwd: root,
      env,
      stdio: "pipe",
    });
  };

  /** When the recordings were made, `main` was at `newer` and `older` was checked out. */
  async function dated() {
    const found = await project();
    const { root, git, write } = found;
    git("checkout", "--orphan", "dated");
    const commit = (days: number) => {
      write({ "sum.js": String(days) });
      gitAt(root, days, "commit", "--all", "--message", "Change");
      return git("rev-parse", "HEAD");
    };
    const [older, newer] = [commit(-9), commit(-5)];
    gitAt(root, -2, "checkout", "--detach", older);
    gitAt(root, 2, "checkout", "dated");
    const later = commit(3);
    return { ...found, older, newer, later };
  }

  it.each(["codex.jsonl", "claude.jsonl"])(
    "is the commit that %s records, with no claim about dirty state",
    async (name) => {
      const { root, newer, imported } = await dated();
      const past = await imported(recording(name, root, newer));
      expect(startOf(past)).toBe(`recorded ${newer}`);
      expect(past.gaps).toEqual([expect.stringContaining("not what was uncommitted")]);
    },
  );

  it("is a guess from the reflog, or else from dates", async () => {
    const { root, git, older, newer, imported } = await dated();
    const fromReflog = await imported(piSession(root));
    git("reflog", "expire", "--expire=all", "--all");
    const fromDates = await imported(piSession(root));
    expect([fromReflog, fromDates].map(startOf)).toEqual([`guess ${older}`, `guess ${newer}`]);
    expect([fromReflog.gaps[0], fromDates.gaps[0]]).toEqual([
      expect.stringContaining("guess from the reflog"),
      expect.stringContaining("guess from commit dates"),
    ]);
  });

  it("is a guess when the recorded commit is gone", async () => {
    const { root, older, imported } = await dated();
    const past = await imported(recording("codex.jsonl", root));
    expect([startOf(past), past.gaps[0]]).toEqual([
      `guess ${older}`,
      expect.stringContaining("32e0869ffce7 is not in this repository"),
    ]);
  });

  it("is a guess from opencode's snapshot of the files", async () => {
    const { root, git, newer, imported } = await dated();
    const text = recording("opencode.json", root).replace(
      /95f0bb5a\w+/g,
      git("rev-parse", `${newer}^{tree}`),
    );
    expect(startOf(await imported(text))).toBe(`guess ${newer}`);
  });

  it("is unknown for a session older than every commit", async () => {
    const { root, imported } = await dated();
    expect((await imported(piSession(root).replaceAll("2027-", "2001-"))).start).toBeUndefined();
  });
});

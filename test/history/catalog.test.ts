import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { planOf } from "../../src/checkpoint/plan";
import { digest } from "../../src/platform/digest";
import { folderWith, writeFiles } from "../support/repository";
import { piSession, RECORDED_AT, STORY } from "./homes";
import { callsOf, project } from "./project";

describe("a catalog", () => {
  const PROMPT = "\uFEFFFix it\r\nnow\r\n";

  async function catalogWith(change: (item) => unknown = () => undefined) {
    const { repository, adapter } = await project();
    const plan = await planOf(repository, "HEAD");
    const folder = folderWith({
      "plan.json": plan,
      "prompt.md": PROMPT,
      "run.jsonl": piSession("/p"),
      "notes.txt": "Notes",
    });
    symlinkSync(join(folderWith({ secret: "x" }), "secret"), join(folder, "link"));
    const item = {
      id: "one",
      title: "A run",
      occurredAt: "2027-01-02T09:00:00Z",
      checkpointRef: { plan: "plan.json", digest: digest(plan) },
      request: { prompt: "prompt.md", verified: true },
      observed: {
        trajectory: "run.jsonl",
        startCheckpointVerified: true,
        identity: { model: "m" },
      },
    };
    const changed = change(item);
    const items = Array.isArray(changed) ? changed : [item];
    const text = JSON.stringify({
      schemaVersion: "checkpoint-history.v1",
      adapter: { id: "t", label: "Team" },
      items,
    });
    writeFiles(folder, {
      "catalog.json": `\uFEFF// Gathered by hand\r\n${text.slice(0, -1)},}\r\n`,
    });
    return adapter("catalog", join(folder, "catalog.json"));
  }

  it("lists and resolves its items, however they were saved", async () => {
    const catalog = await catalogWith();
    expect(await catalog.list()).toEqual([
      { id: "one", title: "A run", occurredAt: RECORDED_AT, detail: "Team" },
    ]);
    const past = await catalog.resolve("one");
    expect(past).toMatchObject({
      turns: ["Fix it\nnow\n"],
      requestVerified: true,
      start: { basis: "verified" },
      identity: { model: "m" },
      gaps: [],
    });
    expect(digest(past.prompt!)).toBe(digest(PROMPT));
    expect(await callsOf(past)).toEqual(STORY);
  });

  it("names what it does not vouch for", async () => {
    const catalog = await catalogWith(
      (item) => (item.request.verified = item.observed.startCheckpointVerified = false),
    );
    expect(await catalog.resolve("one")).toMatchObject({
      requestVerified: false,
      start: { basis: "guess" },
      gaps: [expect.stringContaining("start"), expect.stringContaining("request")],
    });
  });

  it.each<[string, (item) => unknown]>([
    ['"../prompt.md". Give a relative path', (item) => (item.request.prompt = "../prompt.md")],
    ["Give a relative path", (item) => (item.observed.trajectory = "C:\\run.jsonl")],
    ["a link that leads out", (item) => (item.request.prompt = "link")],
    ["which does not exist", (item) => (item.observed.trajectory = "gone.jsonl")],
    ["is not an agent session", (item) => (item.observed.trajectory = "notes.txt")],
    ["the catalog expects", (item) => (item.checkpointRef.digest = digest("other"))],
    ['two items "one"', (item) => [item, item]],
    [
      "less or equal to 100",
      (item) => Array.from({ length: 101 }, (_, id) => ({ ...item, id: `i${id}` })),
    ],
  ])("is refused with: %s", async (message, change) => {
    await expect((await catalogWith(change)).resolve("one")).rejects.toThrow(message);
  });
});

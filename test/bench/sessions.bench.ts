// Importing one long session, and listing many.
import { createReadStream, createWriteStream, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { historyAdapters } from "../../src/history/adapters";
import { readTrace } from "../../src/history/session-file";
import { openRepository } from "../../src/platform/git/repository";
import { storeOf } from "../../src/store/store";
import { folderWith, repositoryWith } from "../support/repository";
import { timed, type Figure, type Size } from "./figure";
import { sessionLines } from "./session";

const MEGABYTES = { small: 20, usual: 200, large: 2000 };
const SESSIONS = { small: 200, usual: 2000, large: 20_000 };
const SESSION_BYTES = 100_000;

export async function measure(size: Size): Promise<Figure[]> {
  const bytes = MEGABYTES[size] * 1e6;
  const [short, long] = [await importing(bytes, 1000), await importing(bytes, 20_000)];
  const calls = Math.min(short.calls, long.calls);
  const sameCalls = await importing(Infinity, 1000, calls);
  const memory: Figure = {
    work: `Memory kept for ${calls} calls with 20 kB of output each`,
    unit: "MB",
    ours: long.megabytes,
    baseline: sameCalls.megabytes,
    baselineName: "the same calls with 1 kB each",
  };
  return [short.figure, long.figure, memory, await listing(SESSIONS[size])];
}

async function importing(bytes: number, outputBytes: number, callLimit = Infinity) {
  const folder = folderWith();
  const path = join(folder, "session.jsonl");
  await pipeline(
    sessionLines("/home/dev/shop", bytes, outputBytes, callLimit),
    createWriteStream(path),
  );
  const baseline = await timed(async () => {
    for await (const line of createInterface(createReadStream(path))) JSON.parse(line);
  });
  const before = heapInUse();
  let found: Awaited<ReturnType<typeof readTrace>> | undefined;
  const ours = await timed(async () => (found = await readTrace(path)));
  const megabytes = (heapInUse() - before) / 1e6;
  const calls = found!.trace.calls.length;
  rmSync(folder, { recursive: true });
  const work = `Importing a ${bytes / 1e6} MB session of ${calls} calls`;
  const figure: Figure = { work, unit: "ms", ours, baseline, baselineName: "parsing its lines" };
  return { figure, megabytes, calls };
}

async function listing(count: number): Promise<Figure> {
  const repository = await openRepository(repositoryWith({ "a.js": "" }).root);
  const home = folderWith();
  const folder = join(home, ".claude/projects/shop");
  const text = [...sessionLines(repository.root, SESSION_BYTES, 4000)].join("");
  const paths = Array.from({ length: count }, (_, index) => join(folder, `${index}.jsonl`));
  mkdirSync(folder, { recursive: true });
  for (const path of paths) writeFileSync(path, text);
  const [claude] = historyAdapters({ repository, store: storeOf(repository.commonDir), home });
  const ours = await timed(async () => {
    if ((await claude.list()).length !== count) throw new Error("Some sessions were not listed.");
  });
  const baseline = await timed(async () => {
    for (const path of paths)
      for (const line of (await readFile(path, "utf8")).trimEnd().split("\n")) JSON.parse(line);
  });
  rmSync(home, { recursive: true });
  const work = `Listing ${count} sessions of ${SESSION_BYTES / 1000} kB`;
  return { work, unit: "ms", ours, baseline, baselineName: "parsing each whole" };
}

function heapInUse() {
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  return process.memoryUsage().heapUsed;
}

// opencode's stores: a SQLite database, and before that a JSON file for each session, message and
// part. Both yield records in the shape of `opencode export`.
import { chmod, constants, copyFile, mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Database } from "node-sqlite3-wasm";
import { glob } from "tinyglobby";
import { ifPresent, InputError, messageOf } from "../platform/errors";
import { fieldsOf, stringOf, type Fields } from "../trace/fields";
import type { Source } from "./reading";
import { parseJson, type Batch } from "./records";

/** Every session in opencode's data folder, but those of subagents. */
export async function opencodeSessions(folder: string): Promise<Source[]> {
  const databases = await glob("opencode*.db", { cwd: folder, absolute: true });
  const current = (await Promise.all(databases.map(sessionsIn))).flat();
  // The database takes over the older files, and leaves them behind.
  const ids = new Set(current.map(({ name }) => name.split("#").at(-1)));
  const files = await glob("storage/session/*/*.json", { cwd: folder, absolute: true });
  const older = files.filter((path) => !ids.has(basename(path, ".json")));
  return [...current, ...older.map((path) => olderSession(join(folder, "storage"), path))];
}

export async function newestSessionIn(path: string): Promise<Source> {
  const [newest] = await sessionsIn(path);
  if (!newest) throw new InputError(`The opencode database ${path} holds no session.`);
  return newest;
}

const SESSIONS = `
  SELECT session.id, session.directory, message.id AS message_id, message.data
  FROM session JOIN message ON message.id =
    (SELECT id FROM message WHERE session_id = session.id ORDER BY time_created, id LIMIT 1)
  WHERE session.parent_id IS NULL ORDER BY session.time_created DESC`;
const MESSAGES =
  "SELECT id AS message_id, data FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id";
/** SQLite runs on this thread, so it lets other work in after so many rows. */
const ROWS_AT_ONCE = 20;

/** Newest first. Each head is read now, so that listing copies the database only once. */
async function sessionsIn(path: string): Promise<Source[]> {
  const sources: Source[] = [];
  for await (const [row, first] of messagesOf(path, SESSIONS, [])) {
    const id = stringOf(row.id) ?? "";
    const header = { info: { id, directory: row.directory }, messages: [] };
    // An attached file is stored whole in its part, and a head needs only the text.
    const head = { ...first, parts: first.parts.filter((part) => fieldsOf(part).type === "text") };
    sources.push({
      name: `${path}#${id}`,
      files: [path, `${path}-wal`],
      cwd: stringOf(row.directory),
      async *records(extent) {
        yield extent === "head" ? [header, head] : [header];
        if (extent === "head") return;
        for await (const [, message] of messagesOf(path, MESSAGES, [id])) yield [message];
      },
    });
  }
  return sources;
}

/** Each row of `query`, with the message that it names. */
async function* messagesOf(path: string, query: string, values: string[]) {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const folder = await mkdtemp(join(tmpdir(), "opencode-copy-"));
  let database: Database | undefined;
  try {
    database = new sqlite.Database(await copyOf(path, folder), { fileMustExist: true });
    // This build has no shared memory, and reads a write-ahead log only with the file to itself.
    database.exec("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF");
    const parsed = ({ data }: Fields) => parseJson(stringOf(data) ?? "");
    for (const [index, row] of database.all(query, values).entries()) {
      const parts = database.all(PARTS, [stringOf(row.message_id) ?? ""]).map(parsed);
      yield [row, { info: parsed(row), parts }] as const;
      if (index % ROWS_AT_ONCE === 0) await setImmediate();
    }
  } catch (error) {
    if (!(error instanceof sqlite.SQLite3Error)) throw error;
    throw new InputError(
      `${path} cannot be read as opencode's database: ${messageOf(error)}. ` +
        "Import the output of `opencode export` in its place.",
    );
  } finally {
    database?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Opening a database takes a lock beside it and may write its log back, so only a copy is opened. */
async function copyOf(path: string, folder: string): Promise<string> {
  const copy = join(folder, "opencode.db");
  for (let attempt = 0; attempt < 3; attempt++) {
    const { mtimeMs } = await stat(path);
    for (const suffix of ["", "-wal"]) {
      await rm(copy + suffix, { force: true });
      await ifPresent(copyFile(path + suffix, copy + suffix, constants.COPYFILE_FICLONE));
      await ifPresent(chmod(copy + suffix, 0o600));
    }
    // Otherwise the log was written back meanwhile, and the two copies may not belong together.
    if ((await stat(path)).mtimeMs === mtimeMs) return copy;
  }
  throw new InputError(`opencode keeps changing ${path}. Try again when its turn has ended.`);
}

function olderSession(storage: string, path: string): Source {
  const read = async (file: string) => parseJson(await readFile(file, "utf8"));
  const filesIn = async (...folder: string[]) =>
    (await glob("*.json", { cwd: join(storage, ...folder), absolute: true })).sort();
  return {
    name: path,
    files: [path],
    async *records(): AsyncGenerator<Batch> {
      yield [{ info: await read(path), messages: [] }];
      for (const file of await filesIn("message", basename(path, ".json"))) {
        const parts = await Promise.all((await filesIn("part", basename(file, ".json"))).map(read));
        yield [{ info: await read(file), parts }];
      }
    },
  };
}

// A suite: the tasks that a team commits. People edit it, so writing keeps their comments.
import { mkdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { applyEdits, modify } from "jsonc-parser";
import writeFileAtomic from "write-file-atomic";
import { Grading } from "../evidence/grade";
import { closed, Id, Text, Texts } from "../evidence/shapes";
import { SUITE_FORMAT, SUITE_SUFFIX } from "../evidence/suite-files";
import { idFrom } from "../grading/ids";
import { digestOfValue } from "../platform/digest";
import { decodeText, parseDocument, readBytes } from "../platform/documents";
import { ifPresent, InputError } from "../platform/errors";

const SUITE_VERSION = `${SUITE_FORMAT}.v1`;
const MOST_TASKS = 500;

export const DEFAULT_SUITE_FILE = `forkpoint${SUITE_SUFFIX}`;

/** How a task's trials are prepared and graded. A task's own value replaces the suite's. */
const Recipe = Type.Partial(
  Type.Object({
    /** Empty for none. */
    setup: Type.String(),
    copy: Texts,
    /** `hidden` is relative to the suite file. */
    grading: Grading,
  }),
);
export type Recipe = Static<typeof Recipe>;

const Task = closed({
  id: Id,
  /** A text, or its lines. */
  request: Type.Union([Text, Type.Array(Type.String(), { minItems: 1 })]),
  /** The checkpoint's commit. */
  at: Text,
  /** Uncommitted work at the checkpoint, relative to the suite file. */
  patch: Type.Optional(Text),
  /** The commit that solved the task, and that holds `hiddenTests`. */
  commit: Type.Optional(Text),
  hiddenTests: Type.Optional(Texts),
  /** Paths that are taken out of the checkpoint, such as tests that `commit` deleted. */
  leaveOut: Type.Optional(Texts),
  expectedFiles: Type.Optional(Type.Array(Text, { maxItems: 32 })),
  ...Recipe.properties,
});
export type Task = Static<typeof Task>;

const SuiteDocument = closed({
  schemaVersion: Type.Literal(SUITE_VERSION),
  ...Recipe.properties,
  tasks: Type.Array(Task, { maxItems: MOST_TASKS }),
});

export type Suite = Static<typeof SuiteDocument> & { path: string };

export async function readSuite(path: string): Promise<Suite> {
  const suite = parseDocument(await readBytes(path, "suite"), SuiteDocument, `The suite ${path}`);
  const ids = suite.tasks.map(({ id }) => id);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated) throw new InputError(`The suite ${path} has two tasks "${repeated}". Rename one.`);
  return { ...suite, path };
}

/** The suite at `path`, or else a new one with this recipe, which its first task will write. */
export async function suiteAt(path: string, recipe: Recipe): Promise<Suite> {
  if (await ifPresent(readFile(path))) return readSuite(path);
  return {
    schemaVersion: SUITE_VERSION,
    ...recipe,
    setup: recipe.setup || undefined,
    tasks: [],
    path,
  };
}

/** Adds a task to the file as it is now, without the parts of its recipe that the suite gives. */
export async function appendTask({ path, ...fresh }: Suite, task: Task): Promise<Suite> {
  const present = await ifPresent(readFile(path));
  const suite = present ? await readSuite(path) : fresh;
  if (suite.tasks.length === MOST_TASKS) {
    throw new InputError(`A suite holds at most ${MOST_TASKS} tasks. Start another file.`);
  }
  const own = <Value>(value: Value, shared: Value) =>
    digestOfValue([value]) === digestOfValue([shared]) ? undefined : value;
  const entry: Task = {
    ...task,
    setup: own(task.setup, suite.setup ?? ""),
    copy: own(task.copy, suite.copy ?? []),
    grading: own(task.grading, suite.grading),
  };
  const text = present ? decodeText(present) : `${JSON.stringify(fresh, undefined, 2)}\n`;
  const formattingOptions = { insertSpaces: true, tabSize: 2, eol: "\n" };
  await mkdir(dirname(path), { recursive: true });
  await writeFileAtomic(
    path,
    applyEdits(text, modify(text, ["tasks", -1], entry, { formattingOptions })),
  );
  return readSuite(path);
}

export function recipeOf(suite: Suite, task: Recipe): Required<Recipe> {
  return {
    setup: task.setup ?? suite.setup ?? "",
    copy: task.copy ?? suite.copy ?? [],
    grading: task.grading ?? suite.grading ?? { checks: [] },
  };
}

export function textOfRequest({ request }: Pick<Task, "request">): string {
  return [request].flat().join("\n").trim();
}

export function titleOfTask(task: Pick<Task, "request">): string {
  return textOfRequest(task).split("\n", 1).join("");
}

/** A task's id and request. JSON has no text of several lines, so such a request is a list. */
export function nameTask({ tasks }: Suite, text: string): Pick<Task, "id" | "request"> {
  const lines = text.trim().split("\n");
  const [title = ""] = lines;
  const id = idFrom(title, "task", new Set(tasks.map((task) => task.id)));
  return { id, request: lines.length > 1 ? lines : title };
}

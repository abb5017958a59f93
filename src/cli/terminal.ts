// Steers long work from a terminal: Ctrl+C cancels, progress shows, and permission requests are put
// to the person one at a time.
import { createInterface } from "node:readline/promises";
import { createLogUpdate } from "log-update";
import pLimit from "p-limit";
import type { PermissionPolicy } from "../evidence/permissions";
import { InputError } from "../platform/errors";
import { permissionDesk, type Answer, type Control, type Question } from "../runner/control";
import { plain, tell } from "./output";

export interface Terminal extends Control {
  /** Lines that stay at the bottom and are redrawn. Without a terminal they are not shown. */
  setStatus: (lines: string[]) => void;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export async function withTerminal<Value>(
  work: (terminal: Terminal) => Promise<Value>,
): Promise<Value> {
  const screen = process.stderr.isTTY
    ? createLogUpdate(process.stderr, { showCursor: true })
    : undefined;
  const cancelled = new AbortController();
  const inTurn = pLimit(1);
  let status: string[] = [];
  /** While a question is open, progress waits, so that it does not write over the answer. */
  let held: string[] | undefined;

  const draw = () => {
    if (!held && status.length > 0) screen?.(plain(status.join("\n")));
  };
  const onProgress = (text: string) => {
    if (held) return void held.push(text);
    screen?.clear();
    tell(text);
    draw();
  };
  const cancel = () => {
    if (!cancelled.signal.aborted) onProgress("Cancelling. The work so far is being saved.");
    cancelled.abort();
  };
  const put = async (question: Question, settled: AbortSignal) => {
    if (settled.aborted) return;
    screen?.clear();
    const waiting = (held = []);
    const answer = await ask(question, settled, cancel);
    held = undefined;
    if (answer) desk.answer(answer);
    waiting.forEach(onProgress);
  };
  const desk = permissionDesk((question, settled) => void inTurn(put, question, settled));
  const setStatus = (lines: string[]) => {
    status = lines;
    if (lines.length === 0 && !held) screen?.clear();
    draw();
  };

  for (const signal of SIGNALS) process.on(signal, cancel);
  try {
    return await work({ signal: cancelled.signal, desk, onProgress, setStatus });
  } finally {
    for (const signal of SIGNALS) process.off(signal, cancel);
    screen?.clear();
  }
}

/** Nobody could answer, so every trial that asked would be an agent run wasted. */
export function refuseAskingWithoutTerminal(
  policy: PermissionPolicy,
  fix = "pass --permissions all",
): void {
  if (policy === "all" || process.stdin.isTTY) return;
  throw new InputError(
    `The permission policy "${policy}" asks a person, and there is no terminal to ask in. ` +
      `Run this in a terminal, or ${fix}.`,
  );
}

async function ask(
  { runId, asker, request }: Question,
  settled: AbortSignal,
  cancel: () => void,
): Promise<Answer | undefined> {
  const { requestId, title, subject, options } = request;
  tell(`\n${asker} asks: ${title}`);
  if (subject && subject !== title) tell(subject.replace(/^/gm, "    "));
  options.forEach(({ name }, index) => tell(`  ${index + 1}. ${name}`));
  const reply = await readReply(
    "Number, with * to answer every identical request (as in 1*): ",
    (text) => {
      const [, number, everywhere] = /^\s*(\d+)\s*(\*?)\s*$/.exec(text) ?? [];
      const option = options[Number(number) - 1];
      return option && { optionId: option.optionId, everywhere: everywhere === "*" };
    },
    { signal: settled, onQuit: cancel },
  );
  return reply && { runId, requestId, ...reply };
}

/** Asks until `understand` gives a value. Undefined if the signal aborts or the person quits. */
export async function readReply<Value>(
  prompt: string,
  understand: (text: string) => Value | undefined,
  { signal, onQuit }: { signal?: AbortSignal; onQuit?: () => void } = {},
): Promise<Value | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt, signal });
  try {
    lines.prompt();
    for await (const line of lines) {
      const value = understand(line);
      if (value !== undefined) return value;
      lines.prompt();
    }
    if (!signal?.aborted) onQuit?.();
    return undefined;
  } finally {
    lines.close();
  }
}

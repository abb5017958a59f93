// The demo agent's tools. They really read, edit and test the files of their trial.
import { randomUUID } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import type { SessionUpdate, ToolCall, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { runShell } from "../platform/process/shell";
import { nodeCommand } from "./node";
import { SAMPLE_FILES } from "./sample";
import type { Tools } from "./scripts";

/** Slow enough to watch. */
const STEP_MS = 120;

type Outcome = Omit<ToolCallUpdate, "toolCallId">;

export function toolsIn(
  cwd: string,
  update: (update: SessionUpdate) => Promise<void>,
  signal: AbortSignal,
): Tools {
  const read = (path: string) => readFile(join(cwd, path), "utf8");

  async function call(facts: Omit<ToolCall, "toolCallId">, work: () => Promise<Outcome>) {
    const toolCallId = randomUUID();
    await update({ sessionUpdate: "tool_call", toolCallId, status: "in_progress", ...facts });
    await pause(STEP_MS, undefined, { signal });
    const outcome: Outcome = { status: "completed", ...(await work()) };
    await update({ sessionUpdate: "tool_call_update", toolCallId, ...outcome });
    return outcome.status === "completed";
  }

  return {
    say: (text) =>
      update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }),

    async read(path) {
      const rawInput = { file_path: join(cwd, path) };
      await call({ name: "Read", kind: "read", title: `Read ${path}`, rawInput }, async () =>
        output(await read(path)),
      );
    },

    async search(pattern) {
      await call(
        { name: "Grep", kind: "search", title: `Search for ${pattern}`, rawInput: { pattern } },
        async () => {
          const paths = Object.keys(SAMPLE_FILES);
          const texts = await Promise.all(paths.map(read));
          return output(paths.filter((_, index) => texts[index]?.includes(pattern)).join("\n"));
        },
      );
    },

    async edit(path, oldPart, newPart) {
      const file = join(cwd, path);
      const rawInput = { file_path: file, old_string: oldPart, new_string: newPart };
      await call({ name: "Edit", kind: "edit", title: `Edit ${path}`, rawInput }, async () => {
        const oldText = await read(path);
        const newText = oldText.replace(oldPart, () => newPart);
        await writeFile(file, newText);
        return { content: [{ type: "diff", path: file, oldText, newText }] };
      });
    },

    async test() {
      const command = `${await nodeCommand()} --test`;
      return call(
        { name: "Bash", kind: "execute", title: command, rawInput: { command } },
        async () => {
          const ran = await runShell(command, {
            cwd,
            env: process.env,
            timeoutMs: 60_000,
            signal,
            redact: String,
          });
          return { ...output(ran.output), status: ran.exitCode === 0 ? "completed" : "failed" };
        },
      );
    },
  };
}

function output(text: string): Outcome {
  return { content: [{ type: "content", content: { type: "text", text } }] };
}

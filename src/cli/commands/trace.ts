import type { Command } from "commander";
import { countOf } from "../../evidence/phrases";
import { readTrace } from "../../history/session-file";
import { align, relationCounts, rowsOf } from "../../trace/align";
import type { Call } from "../../trace/trace";
import { jsonOption, type OutputFlags } from "../options";
import { oneLine, print, table, tell } from "../output";

export function traceCommand(program: Command): void {
  const command = program
    .command("trace")
    .description("print the tool calls of a session or trajectory, or line up two of them")
    .argument("<file>")
    .argument("[other]");
  jsonOption(command).action(
    async (file: string, other: string | undefined, flags: OutputFlags) => {
      const left = await callsOf(file);
      if (other === undefined) printOne(left, flags);
      else printBoth(left, await callsOf(other), flags);
    },
  );
}

type Read = Awaited<ReturnType<typeof callsOf>>;

async function callsOf(path: string) {
  const { trace, format, skippedLines } = await readTrace(path);
  if (skippedLines > 0)
    tell(`Skipped ${countOf(skippedLines, "line")} of ${path} that could not be read.`);
  return { format, skippedLines, calls: trace.calls };
}

function printOne(read: Read, flags: OutputFlags): void {
  print(flags, documentOf(read), () => [
    ...table(
      ["#", "Kind", "Tool", "Status", "Resource"],
      read.calls.map(({ kind, tool, status, resource, title }, index) => [
        String(index + 1),
        kind,
        tool,
        status,
        resource ?? title,
      ]),
    ),
    `${countOf(read.calls.length, "call")}.`,
  ]);
}

function printBoth(left: Read, right: Read, flags: OutputFlags): void {
  const pairs = align(left.calls, right.calls);
  print(flags, { ...documentOf(left), other: documentOf(right), pairs }, () => {
    const rows = rowsOf(pairs, left.calls.length, right.calls.length);
    const counts = Object.entries(relationCounts(rows)).map(
      ([relation, count]) => `${count} ${relation}`,
    );
    const cells = rows.map((row) => [
      cellOf(left.calls, row.left),
      row.relation,
      cellOf(right.calls, row.right),
    ]);
    return [...table(["First", "Relation", "Second"], cells), `${counts.join(", ")}.`];
  });
}

function documentOf({ format, skippedLines, calls }: Read) {
  const shown = calls.map(({ id, tool, kind, resource, status, command, turn, outside }) => {
    return { id, tool, kind, resource, status, command, turn, outside };
  });
  return { format, skippedLines, calls: shown };
}

function cellOf(calls: Call[], index?: number): string {
  const call = index === undefined ? undefined : calls[index];
  if (!call) return "";
  const status = call.status === "completed" ? "" : ` (${call.status})`;
  return oneLine(`${call.kind} ${call.resource ?? call.tool}`, 40) + status;
}

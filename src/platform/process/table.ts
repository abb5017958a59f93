// The system's table of live processes. Libraries give only parents, which is too little to find an
// orphan or to tell a reused id from the process that had it before.
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { hasCode } from "../errors";

export interface ProcessRow {
  pid: number;
  /** Its parent, and the leaders of its group and session where the system has them. */
  ancestors: number[];
  /** On the system's own clock: good for comparing, not for display. */
  started: number;
  /** Its environment holds the marker. Windows shows no environments. */
  marked?: boolean;
}

interface Search {
  marker: string;
  spawnedAt: number;
}

/** At least every live process that started after `spawnedAt`. */
export async function listProcesses({ marker, spawnedAt }: Search): Promise<ProcessRow[]> {
  if (process.platform === "linux") return listFromProc({ marker, spawnedAt });
  if (process.platform !== "win32") return listFromPs(["-A", "-E", "-ww"], marker);
  // Windows keeps the id of a dead parent, so an older process may seem to be the child of ours.
  const clockTickMs = 16;
  return (await listFromCim("")).filter(({ started }) => started >= spawnedAt - clockTickMs);
}

/** Undefined for a process that is dead or a zombie. */
export async function findProcess(pid: number): Promise<ProcessRow | undefined> {
  if (process.platform === "linux") return rowFromProc(pid);
  const rows = await (process.platform === "win32"
    ? listFromCim(`-Filter 'ProcessId=${pid}'`)
    : listFromPs(["-A"]));
  return rows.find((row) => row.pid === pid);
}

/** These files live in memory, where a blocking read costs a fraction of an awaited one. */
function listFromProc({ marker, spawnedAt }: Search): ProcessRow[] {
  // Start times count hundredths of a second from the boot, so this process serves as the landmark.
  const headStartMs = Math.max(0, performance.timeOrigin - spawnedAt);
  const since = (rowFromProc(process.pid)?.started ?? 0) - headStartMs / 10 - 1;
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => rowFromProc(Number(name)) ?? [])
    .filter(({ started }) => started >= since)
    .map((row) => ({ ...row, marked: readProc(row.pid, "environ")?.includes(`${marker}=`) }));
}

function rowFromProc(pid: number): ProcessRow | undefined {
  const stat = readProc(pid, "stat");
  if (!stat) return undefined;
  // The fields of proc_pid_stat(5) that follow the program's name, which may hold anything.
  const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (state === "Z" || state === "X") return undefined;
  return { pid, ancestors: fields.slice(0, 3).map(Number), started: Number(fields[18]) };
}

function readProc(pid: number, file: string): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch (error) {
    if (hasCode(error, "ENOENT", "ESRCH", "EACCES", "EPERM")) return undefined;
    throw error;
  }
}

/** On macOS, `-E` adds the environment to the command. */
async function listFromPs(selection: string[], marker?: string): Promise<ProcessRow[]> {
  const columns = ["pid", "ppid", "pgid", "stat", "lstart", "command"];
  const lines = await linesOf("/bin/ps", [
    ...selection,
    ...columns.flatMap((c) => ["-o", `${c}=`]),
  ]);
  return lines.flatMap((line) => {
    const [pid, parent, group, state, ...rest] = line.split(/\s+/);
    const started = Date.parse(`${rest.slice(0, 5).join(" ")} UTC`);
    if (Number.isNaN(started) || state?.startsWith("Z")) return [];
    const marked = marker !== undefined && line.includes(`${marker}=`);
    return { pid: Number(pid), ancestors: [Number(parent), Number(group)], started, marked };
  });
}

async function listFromCim(filter: string): Promise<ProcessRow[]> {
  const fields =
    "$_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()";
  const script = `Get-CimInstance Win32_Process ${filter} | Where-Object CreationDate | ForEach-Object { (${fields}) -join ' ' }`;
  const lines = await linesOf("powershell.exe", [
    "-NoProfile",
    "-NonInteractive",
    "-Command",
    script,
  ]);
  return lines.map((line) => {
    const [pid, parent, started] = line.split(" ");
    return { pid: Number(pid), ancestors: [Number(parent)], started: Number(started) };
  });
}

async function linesOf(command: string, args: string[]): Promise<string[]> {
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  const options = { env, maxBuffer: Infinity, windowsHide: true };
  const { stdout } = await promisify(execFile)(command, args, options);
  return stdout.split("\n").flatMap((line) => line.trim() || []);
}

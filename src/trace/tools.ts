// The tools that agents have, and the names they give to them and to their arguments.
import type { ToolKind } from "./events";
import { stringOf, type Fields } from "./fields";

/** Names are in lower case without separators, so `read_file` and `ReadFile` are one. */
const OPERATIONS = {
  read: { kind: "read", names: "read readfile view viewfile viewimage notebookread openfile" },
  edit: {
    kind: "edit",
    names: "edit editfile multiedit replace strreplace searchreplace applypatch patch notebookedit",
  },
  write: { kind: "edit", names: "write writefile writetofile create createfile" },
  delete: { kind: "delete", names: "delete deletefile" },
  move: { kind: "move", names: "move movefile rename" },
  grep: { kind: "search", names: "grep grepsearch grepcode search searchfilecontent searchfiles" },
  glob: { kind: "search", names: "glob find findfiles filesearch searchfile" },
  list: { kind: "search", names: "ls list listdir listdirectory listfiles" },
  shell: {
    kind: "execute",
    names:
      "bash shell shellcommand localshell execcommand runshellcommand runcommand runinterminal " +
      "runterminalcmd terminal powershell executebash executecommand bashcommand",
  },
  fetch: { kind: "fetch", names: "fetch webfetch fetchcontent" },
  websearch: { kind: "fetch", names: "websearch googlewebsearch searchweb" },
  plan: { kind: "think", names: "todowrite todoread writetodos updateplan think" },
  delegate: { kind: "think", names: "task agent spawnagent delegatetoagent" },
  skill: { kind: "other", names: "skill activateskill" },
  mode: { kind: "switch_mode", names: "enterplanmode exitplanmode" },
} as const satisfies Record<string, { kind: ToolKind; names: string }>;

export type Operation = keyof typeof OPERATIONS;

const BY_NAME = new Map(
  (Object.keys(OPERATIONS) as Operation[]).flatMap((operation) =>
    OPERATIONS[operation].names.split(" ").map((name) => [name, operation] as const),
  ),
);

const BY_KIND: Partial<Record<ToolKind, Operation>> = {
  read: "read",
  edit: "edit",
  delete: "delete",
  move: "move",
  search: "grep",
  execute: "shell",
  fetch: "fetch",
};

export function kindOf(operation: Operation): ToolKind {
  return OPERATIONS[operation].kind;
}

/** The kind that the agent states wins over a name, which may mean something else to it. */
export function understand(
  toolName: string,
  input: Fields,
  kind?: ToolKind,
): { operation?: Operation; named: Fields } {
  const name = plain(toolName);
  // Anthropic's editor is one tool, with the operation as its `command`.
  if (/^(strreplace|file)(editor|basededittool)$/.test(name)) {
    const { command, ...rest } = input;
    return {
      operation: BY_NAME.get(plain(stringOf(command) ?? "")) ?? "edit",
      named: argumentsOf(rest),
    };
  }
  const known = BY_NAME.get(name);
  const goesByName = !kind || kind === "other" || (known && kindOf(known) === kind);
  return { operation: goesByName ? known : BY_KIND[kind], named: argumentsOf(input) };
}

const SPELLINGS = {
  path: "filepath file filename absolutepath targetfile notebookpath dirpath",
  command: "cmd commandtext keystrokes",
  cwd: "workdir directory",
  pattern: "query regex",
  include: "glob includepattern",
  old: "oldstring oldtext oldstr",
  new: "newstring newtext newstr newsource",
  content: "contents filetext filecontent",
  patch: "patchtext input",
  /** These explain a call or tune how its output arrives, and do not change what it does. */
  "":
    "description explanation instruction justification timeout timeoutms yieldtimems " +
    "maxoutputtokens login shell duration",
};

const BY_SPELLING = new Map(
  Object.entries(SPELLINGS).flatMap(([name, spellings]) =>
    spellings.split(" ").map((spelling) => [spelling, name] as const),
  ),
);

/** A known tool's arguments under the names that all agents share, without those left at rest. */
export function argumentsOf(input: Fields): Fields {
  const named: Record<string, unknown> = {};
  for (const key in input) {
    const value = input[key];
    const spelling = plain(key);
    const name = BY_SPELLING.get(spelling) ?? spelling;
    if (name && value !== undefined && value !== null && value !== false) named[name] = value;
  }
  return named;
}

/** A session uses few names very many times. */
const plainNames = new Map<string, string>();

function plain(name: string): string {
  const known = plainNames.get(name);
  if (known !== undefined) return known;
  const made = name.toLowerCase().replace(/[_ -]/g, "");
  if (plainNames.size < 1000) plainNames.set(name, made);
  return made;
}

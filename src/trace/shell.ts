// Reads a shell command far enough to tell what it looks at. Some agents have tools for reading and
// searching, and others run `cat` and `rg`; both must give the same canonical call.
import { parse } from "shell-quote";

export interface Lookup {
  operation: "read" | "grep" | "list";
  /** The file, folder or pattern. */
  target: string;
  /** The words that narrow it, such as a range of lines. */
  details: string[];
}

/** A command can hold a whole file, and the parser is slow on those. */
const PARSED_LENGTH = 8000;
const LOOKS_UP = /^(cat|nl|head|tail|sed|Get-Content|rg|e?grep|git grep|ls)( |$)/;
/** Anything that could run a second program or write a file. */
const HAS_EFFECTS = /[`\n]|\$[({]|--(pre|hostname-bin|op)|\s-\w*O/;
const LINE_RANGE = /^\d+(,(\d+|\$))?p$/;
const TAKES_A_VALUE =
  /^(-[ABCMefgjmtT]|--(glob|iglob|type|type-not|include|exclude|exclude-dir|max-count|max-depth|context|regexp|color|sort))$/;
const ONLY_FORMATS = /^(-[nrRH]+|--line-number|--no-heading|--|\.\/?)$/;

/** What the command reads, lists or searches for, if that is all it does. */
export function lookupOf(command: string): Lookup | undefined {
  if (command.length > PARSED_LENGTH || !LOOKS_UP.test(command) || HAS_EFFECTS.test(command))
    return undefined;
  const { commands, operators } = split(command.replace(/ 2>(\/dev\/null|&1)(?= |$)/g, ""));
  const [first, ...filters] = commands;
  if (!first || operators.some((operator) => operator !== "|")) return undefined;
  if (!filters.every((filter) => filesReadBy(filter)?.length === 0)) return undefined;
  const lookup = lookupBy(first[0] === "git" ? first.slice(1) : first);
  return lookup && { ...lookup, details: [...lookup.details, ...filters.flat()] };
}

function lookupBy(words: string[]): Lookup | undefined {
  const [program = "", ...rest] = words;
  if (program === "ls") {
    const [target = ".", ...others] = rest.filter((word) => !word.startsWith("-"));
    const details = rest.filter((word) => word !== target);
    return others.length === 0 ? { operation: "list", target, details } : undefined;
  }
  if (/^(rg|e?grep)$/.test(program)) return searchBy(rest);
  const [target, ...others] = filesReadBy(words) ?? [];
  if (target === undefined || others.length > 0) return undefined;
  const isWhole = program === "cat" && rest.length === 1;
  return {
    operation: "read",
    target,
    details: isWhole ? [] : words.filter((word) => word !== target),
  };
}

/** Undefined for a program that may do more than print files. */
function filesReadBy([program = "", ...rest]: string[]): string[] | undefined {
  if (program === "sed") {
    const [quiet, script = "", ...files] = rest;
    const onlyPrints = quiet === "-n" && LINE_RANGE.test(script);
    return onlyPrints && !files.some((word) => word.startsWith("-")) ? files : undefined;
  }
  if (!/^(cat|nl|head|tail|Get-Content)$/.test(program)) return undefined;
  return rest.filter((word) => !/^(-|\+?\d+$)/.test(word));
}

function searchBy(words: string[]): Lookup | undefined {
  const narrowing = (list: string[]) => list.filter((word) => !ONLY_FORMATS.test(word));
  if (words.includes("--files"))
    return { operation: "list", target: ".", details: narrowing(words) };
  const index = patternIndexIn(words);
  const target = words[index];
  if (target === undefined) return undefined;
  return { operation: "grep", target, details: narrowing(words.toSpliced(index, 1)) };
}

function patternIndexIn(words: string[]): number {
  const flag = words.findIndex((word) => word === "-e" || word === "--regexp");
  if (flag >= 0) return flag + 1;
  return words.findIndex(
    (word, index) => !word.startsWith("-") && !TAKES_A_VALUE.test(words[index - 1] ?? ""),
  );
}

const MAY_LEAVE = /(^|[\s"'=<>])([/~]|[a-z]:[\\/]|\$\{?HOME|%USERPROFILE%)|\.\./i;
const LEAVES = /^(\/[\w.]|\/$|~|[a-z]:\/|\$HOME|%USERPROFILE%)|(^|\/)\.\.(\/|$)/i;
const SYSTEM = /^\/(dev|usr|bin|sbin)(\/|$)/;

/** The paths in a command that could lead out of its folder, as far as its words show. */
export function farPathsIn(command: string): string[] {
  // What follows `<<` is a document's text.
  const script = command.slice(0, PARSED_LENGTH).replace(/(<<.*)\n[^]*/, "$1");
  if (!MAY_LEAVE.test(script)) return [];
  const paths: string[] = [];
  let folder = "";
  for (const [program = "", ...rest] of split(script.replaceAll("\n", " ; ")).commands) {
    if (/^(echo|printf)$/.test(program)) continue;
    const takesPattern = /^(rg|e?grep|sed|awk)$/.test(program);
    const from = (path: string) => (/^([/~$%]|\w:)/.test(path) ? path : folder + path);
    const operands = rest
      .filter((_, index) => !takesPattern || index !== patternIndexIn(rest))
      .map((word) => word.replace(/^[\w-]+=/, ""));
    paths.push(...operands.filter((word) => LEAVES.test(word) && !SYSTEM.test(word)).map(from));
    if (program === "cd" && rest[0]) folder = `${from(rest[0])}/`;
  }
  return paths;
}

/** Splits a leading `cd folder &&` from the script that follows it. */
export function afterChangeOfFolder(command: string): { folder?: string; script: string } {
  const [lead = "", ...spellings] =
    /^cd (?:"([^"$`]+)"|'([^']+)'|([^\s"'$`;&|()]+)) *(?:&&|;)\s*/.exec(command) ?? [];
  return { folder: spellings.find(Boolean), script: command.slice(lead.length) };
}

/** The script that an argument list such as `bash -lc "…"` runs. */
export function scriptOf(argv: string[]): string {
  const isShell = /(^|[\\/])((ba|z|da)?sh|pwsh|powershell|cmd)(\.exe)?$/i.test(argv[0] ?? "");
  if (isShell && /^(-l?c|-Command|\/c)$/i.test(argv.at(-2) ?? "")) return argv.at(-1) ?? "";
  return argv.map((word) => (/^[^\s"'|&;<>]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
}

/** The simple commands and the operators between them. A redirection's file is a command's operand. */
function split(script: string): { commands: string[][]; operators: string[] } {
  if (/^[\w./=,:@+ -]*$/.test(script))
    return { commands: [script.split(" ").filter(Boolean)], operators: [] };
  const commands: string[][] = [[]];
  const operators: string[] = [];
  // The parser throws on an expansion that it cannot read, and none is expanded here anyway.
  const plain = script.replace(/\$\{(\w+)\}/g, "$$$1").replaceAll("${", "$ {");
  for (const token of parse(plain, (name) => `$${name}`)) {
    if (typeof token === "string") commands.at(-1)?.push(token);
    else if ("pattern" in token) commands.at(-1)?.push(token.pattern);
    else if ("op" in token) {
      operators.push(token.op);
      commands.push(/[<>]/.test(token.op) ? [token.op] : []);
    } else operators.push("#");
  }
  return { commands, operators };
}

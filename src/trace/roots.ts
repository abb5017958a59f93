// Takes the run's own folders out of paths and text, so that runs in different worktrees compare.
// It goes by names alone: a session may have been recorded on another system.
import escapeRegExp from "escape-string-regexp";
import { isAbsolute, join, normalize } from "pathe";

export interface Roots {
  /** Without it, paths stay as they were written and none counts as outside. */
  root?: string;
  /** The run's own temporary folder. */
  temp?: string;
  /** Where relative paths start, if not at the root. */
  cwd?: string;
}

export interface Place {
  /** With forward slashes, and relative to the root if it lies inside. */
  path: string;
  outside: boolean;
}

const TEMP = "$TMPDIR";
const HOME = /^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)([\\/]|$)/;
/** A relative path that normalizing would not change, which nearly every path is. */
const PLAIN = /^(\.|[\w-][\w.-]*(\/[\w-][\w.-]*)*)$/;

/** `from` is the folder that a relative path starts at, as an earlier call returned it. */
export function placeOf(path: string, roots: Roots, from?: string): Place {
  const { root } = roots;
  const start = from ?? roots.cwd ?? ".";
  const isBelow = root !== undefined && path.startsWith(root) && path[root.length] === "/";
  const rest = path === root ? "." : isBelow ? path.slice(root.length + 1) : path;
  if ((isBelow || start === ".") && PLAIN.test(rest)) return { path: rest, outside: false };

  const written = path.replace(/^(file:\/\/(\/(?=\w:))?|\\\\\?\\)/, "");
  const full = below(root ?? ".", below(start, written));
  const portable = patternsOf(roots).reduce(
    (text, { leading, name }) => text.replace(leading, name),
    full,
  );
  return {
    path: portable.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""),
    outside: root !== undefined && (isAbsolute(portable) || HOME.test(portable)),
  };
}

function below(folder: string, path: string): string {
  const isRooted = isAbsolute(path) || HOME.test(path) || path.startsWith(TEMP);
  return isRooted ? normalize(path) : join(folder, path);
}

/** `text` with each mention of the root as `.`, and of the temporary folder as `$TMPDIR`. */
export function portableText(text: string, roots: Roots): string {
  let result = text;
  for (const { hint, anywhere, name } of patternsOf(roots)) {
    if (result.includes(hint)) result = result.replace(anywhere, name);
  }
  return result;
}

export function isWindowsPath(path: string | undefined): boolean {
  return path !== undefined && /^([a-z]:|\\\\)/i.test(path);
}

interface FolderPattern {
  /** Every spelling holds this, and looking for it is much quicker than matching. */
  hint: string;
  leading: RegExp;
  anywhere: RegExp;
  name: string;
}

/** A session's calls come one after another, all with the same roots. */
let last: Roots & { patterns: FolderPattern[] } = { patterns: [] };

function patternsOf({ root, temp }: Roots): FolderPattern[] {
  if (last.root === root && last.temp === temp) return last.patterns;
  const folders = [
    { folder: root ?? "", name: "." },
    { folder: temp ?? "", name: TEMP },
  ];
  const patterns = folders
    .filter(({ folder }) => /[^\\/.]/.test(folder))
    // One may lie inside the other, and then the inner one must be found first.
    .sort((a, b) => b.folder.length - a.folder.length)
    .map(({ folder, name }) => {
      const spellings = spellingsOf(folder);
      const flags = isWindowsPath(folder) ? "i" : "";
      return {
        hint: flags ? "" : (/\/[^/ ]*(?=[^/]*\/?$)/.exec(folder)?.[0] ?? ""),
        leading: new RegExp(`^${spellings}(?=/|$)`, flags),
        anywhere: new RegExp(`(?<![\\w.-])${spellings}(?![\\w-]|\\.\\w)`, `g${flags}`),
        name,
      };
    });
  last = { root, temp, patterns };
  return patterns;
}

/** A pattern for the ways in which shells and tools write one folder. */
function spellingsOf(folder: string): string {
  const escaped = escapeRegExp(normalize(folder.replace(/^\\\\\?\\/, "")).replace(/\/$/, ""));
  if (isWindowsPath(folder)) {
    // Git Bash writes C:\ as /c/.
    return escaped.replaceAll("/", "[\\\\/]{1,2}").replace(/^(\w):/, "(?:$1:|/$1)");
  }
  // On macOS, /tmp and /var are links into /private.
  return escaped
    .replace(/^(\/private)?(?=\/(tmp|var)\/)/, "(?:/private)?")
    .replaceAll(" ", "\\\\? ");
}

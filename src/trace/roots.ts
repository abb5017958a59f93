// Takes the run's own folders out of paths and text, so that runs in different worktrees compare.
// It goes by names alone: a session may have been recorded on another system.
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
const HOME = /^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)(\/|$)/;
/** A relative path that normalizing would not change, which nearly every path is. */
const PLAIN = /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/;

export function placeOf(path: string, roots: Roots): Place {
  const { root, cwd = root } = roots;
  const local = withoutRoot(path, roots);
  if (local !== undefined) return { path: local, outside: false };
  const written = normalize(path.replace(/^(file:\/\/(\/(?=\w:))?|\\\\\?\\)/, ""));
  if (HOME.test(written)) return { path: written, outside: root !== undefined };
  const full =
    cwd && !isAbsolute(written) && !written.startsWith(TEMP) ? join(cwd, written) : written;
  const portable = patternsOf(roots).reduce(
    (text, { start, name }) => text.replace(start, name),
    full,
  );
  return {
    path: portable.replace(/^\.\/(?=.)|(?<=.)\/$/g, ""),
    outside: root !== undefined && isAbsolute(portable),
  };
}

function withoutRoot(path: string, { root, cwd = root }: Roots): string | undefined {
  const isBelow = root !== undefined && path.startsWith(root) && path[root.length] === "/";
  const rest = isBelow ? path.slice(root.length + 1) : path;
  return (isBelow || cwd === root) && PLAIN.test(rest) ? rest : undefined;
}

/** `text` with each mention of the root as `.`, and of the temporary folder as `$TMPDIR`. */
export function portableText(text: string, roots: Roots): string {
  return patternsOf(roots).reduce(
    (result, { anywhere, name }) => result.replace(anywhere, name),
    text,
  );
}

export function isWindowsPath(path: string | undefined): boolean {
  return path !== undefined && /^([a-z]:|\\\\)/i.test(path);
}

interface FolderPattern {
  start: RegExp;
  anywhere: RegExp;
  name: string;
}

const patterns = new WeakMap<Roots, FolderPattern[]>();

function patternsOf(roots: Roots): FolderPattern[] {
  const known = patterns.get(roots);
  if (known) return known;
  const folders = [
    { folder: roots.root ?? "", name: "." },
    { folder: roots.temp ?? "", name: TEMP },
  ];
  const made = folders
    .filter(({ folder }) => /[^\\/.]/.test(folder))
    // One may lie inside the other, and then the inner one must be found first.
    .sort((a, b) => b.folder.length - a.folder.length)
    .map(({ folder, name }) => {
      const spellings = spellingsOf(folder);
      const flags = isWindowsPath(folder) ? "i" : "";
      return {
        start: new RegExp(`^${spellings}(?=/|$)`, flags),
        anywhere: new RegExp(`(?<![\\w.-])${spellings}(?![\\w-]|\\.\\w)`, `g${flags}`),
        name,
      };
    });
  patterns.set(roots, made);
  return made;
}

/** A pattern for the ways in which shells and tools write one folder. */
function spellingsOf(folder: string): string {
  const escaped = normalize(folder.replace(/^\\\\\?\\/, ""))
    .replace(/\/$/, "")
    .replace(/[$()*+.?[\]^{|}]/g, "\\$&");
  if (isWindowsPath(folder)) {
    // Git Bash writes C:\ as /c/.
    return escaped.replaceAll("/", "[\\\\/]{1,2}").replace(/^(\w):/, "(?:$1:|/$1)");
  }
  // On macOS, /tmp and /var are links into /private.
  return escaped
    .replace(/^(\/private)?(?=\/(tmp|var)\/)/, "(?:/private)?")
    .replaceAll(" ", "\\\\? ");
}

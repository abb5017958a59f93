// Which scripts of a package.json the checks depend on.
import { Type } from "@sinclair/typebox";
import { Check } from "@sinclair/typebox/value";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";

const Package = Type.Object({
  scripts: Type.Optional(Type.Record(Type.String(), Type.Unknown())),
});

const RUNNERS = /^(npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|npm-run-all2?|concurrently|--run)$/;
const ALIASES = new Map([
  ["t", "test"],
  ["tst", "test"],
]);

/** The scripts that `commands` run, through other scripts too, with their pre and post scripts. */
export function calledScripts(commands: string[], packages: string[]): Set<string> {
  const scripts = packages.flatMap((text) => Object.entries(scriptsOf(text)));
  const called = new Set<string>();
  const visit = (command: string) => {
    for (const word of scriptWordsOf(command)) {
      const named = scripts.filter(([name]) => picomatch.isMatch(name, word));
      for (const [name] of named) [`pre${name}`, name, `post${name}`].forEach(call);
    }
  };
  const call = (name: string) => {
    if (called.has(name)) return;
    called.add(name);
    for (const [other, body] of scripts) if (other === name) visit(String(body));
  };
  commands.forEach(visit);
  return called;
}

/**
 * `theirs` with the called scripts as they are in `start`, or undefined if they already are.
 * A script that the agent was asked to add is not called at the start, and so stays.
 */
export function withScriptsOf(start: string, theirs: string, called: Set<string>) {
  const [before, after] = [scriptsOf(start), scriptsOf(theirs)];
  const isOurs = (name: string) => name in before || name.replace(/^(pre|post)/, "") in before;
  const changed = [...called].filter((name) => isOurs(name) && before[name] !== after[name]);
  if (changed.length === 0) return undefined;
  const edited = packageOf(theirs);
  if (!edited) return start;
  const restored = Object.fromEntries(changed.map((name) => [name, before[name]]));
  return `${JSON.stringify({ ...edited, scripts: { ...after, ...restored } }, undefined, 2)}\n`;
}

export function scriptsOf(packageText: string): Record<string, unknown> {
  return packageOf(packageText)?.scripts ?? {};
}

function packageOf(text: string) {
  const value: unknown = parse(text);
  return Check(Package, value) ? value : undefined;
}

/** Every word after a script runner. Their options differ too much to tell which is the script. */
function scriptWordsOf(command: string): string[] {
  return command.split(/[;&|\n]/).flatMap((simple) => {
    const words: string[] =
      simple.replace(/\b(npm|pnpm|yarn):/g, "$1 ").match(/[^\s"'()\\]+/g) ?? [];
    const runner = words.findIndex((word) => RUNNERS.test(word.replace(/\.cmd$/, "")));
    if (runner < 0) return [];
    const end = words.indexOf("--", runner);
    const given = words.slice(runner + 1, end < 0 ? undefined : end);
    return given.filter((word) => !word.startsWith("!")).map((word) => ALIASES.get(word) ?? word);
  });
}

// Which rules of a Makefile the checks depend on.
import escapeRegExp from "escape-string-regexp";

/**
 * `theirs` with the rules that `commands` call as they are in `start`, or undefined if they already
 * are. Rules that build a file stay the agent's, and so does a target that it was asked to add.
 */
export function withRulesOf(start: string, theirs: string, commands: string[]): string | undefined {
  let text = theirs;
  for (const target of calledTargets(start, commands)) {
    const rules = rulesFor(target, start);
    if (rules.length === 0 || rules.join() === rulesFor(target, text).join()) continue;
    // Each in its place, since their order decides the default goal and conditions surround them.
    text = text.replace(patternOf(target), () => rules.shift() ?? "");
    text = [text, ...rules].join("\n");
  }
  return text === theirs ? undefined : text;
}

/** The targets that are named after `make`, and the phony ones that they lead to. */
function calledTargets(makefile: string, commands: string[]): Set<string> {
  const phony = new Set(rulesFor(".PHONY", makefile).flatMap(wordsOf));
  const called = new Set(
    commands.flatMap((command) => command.match(/\bg?make\s[^;&|\n]*/g) ?? []).flatMap(wordsOf),
  );
  for (const target of called) {
    for (const word of rulesFor(target, makefile).flatMap(wordsOf)) {
      if (phony.has(word) && word !== ".PHONY") called.add(word);
    }
  }
  return called;
}

function rulesFor(target: string, makefile: string): string[] {
  return (makefile.match(patternOf(target)) ?? []).map((rule) => `${rule.trimEnd()}\n`);
}

/** A rule's first line and its recipe, which may hold continued lines, blank ones and comments. */
function patternOf(target: string): RegExp {
  const line = String.raw`(?:.*\\\n)*.*`;
  const names = String.raw`(?:[^\s:=#]+ +)*${escapeRegExp(target)}(?: +[^\s:=#]+)* *`;
  return new RegExp(String.raw`^${names}:(?!:?=)${line}(?:(?:\n(?:#.*)?)*\n\t${line})*\n?`, "gm");
}

function wordsOf(text: string): string[] {
  return text.match(/[\w./-]+/g) ?? [];
}

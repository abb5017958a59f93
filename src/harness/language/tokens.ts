import { createToken, Lexer, type TokenType } from "chevrotain";

/** Any word. Keywords belong to it too, so that a tool can be called `workflow.run`. */
export const Name = createToken({ name: "Name", label: "a name", pattern: Lexer.NA });
export const Quoted = createToken({ name: "Quoted", label: "a string", pattern: /"[^"]*"/ });
export const Version = createToken({ name: "Version", label: "a version", pattern: /\d+(\.\d+)*/ });

const Identifier = createToken({
  name: "Identifier",
  pattern: /[_a-zA-Z](\w|-(?!>))*/,
  categories: Name,
});

const KEYWORDS = [
  ...["language", "skill", "source", "description", "tool", "contract", "mcp", "transport"],
  ...["stdio", "http", "sse", "url", "env", "command", "workflow", "session", "program"],
  ...["state-machine", "entry", "on", "stop", "when", "harness", "agent", "outcomes", "use"],
  ...["require", "connect", "runtime", "adapter", "deployment"],
] as const;
const SIGNS = ["{", "}", "->", "."] as const;

export type Literal = (typeof KEYWORDS)[number] | (typeof SIGNS)[number];

const literal = (text: Literal, more?: { longer_alt: TokenType; categories: TokenType }) =>
  [text, createToken({ name: `"${text}"`, pattern: text, ...more })] as const;

/** The token of each keyword and sign, by its text. */
export const LITERALS = Object.fromEntries([
  ...KEYWORDS.map((text) => literal(text, { longer_alt: Identifier, categories: Name })),
  ...SIGNS.map((text) => literal(text)),
]) as Record<Literal, TokenType>;

const Ignored = createToken({
  name: "Ignored",
  pattern: /\s+|\/\/[^\n]*|\/\*[\s\S]*?\*\//,
  group: Lexer.SKIPPED,
  line_breaks: true,
});

export const TOKENS = [Ignored, Quoted, Version, ...Object.values(LITERALS), Identifier, Name];

// Which of a repository's files are instructions to an agent.
import picomatch from "picomatch";

/** Each counts at any depth, since agents also read those of the package that they work in. */
const INSTRUCTIONS = [
  "{AGENTS,AGENTS.local,AGENTS.override,CLAUDE,CLAUDE.local,GEMINI}.md",
  ".agents/skills/**",
  ".claude/{agents,commands,output-styles,rules,skills}/**",
  ".codex/skills/**",
  ".gemini/{agents,commands,skills}/**",
  ".github/copilot-instructions.md",
  ".github/{agents,instructions,prompts,skills}/**",
  ".opencode/{agent,agents,command,commands,skill,skills}/**",
  ".qoder/{agents,commands,rules,skills}/**",
];

const matches = picomatch(
  INSTRUCTIONS.map((glob) => `**/${glob}`),
  { dot: true, ignore: "**/node_modules/**" },
);

/** `path` is relative to the repository's root, with forward slashes. */
export function isInstructionFile(path: string): boolean {
  return matches(path);
}

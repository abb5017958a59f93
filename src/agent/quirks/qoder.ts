// Qoder CLI. It opens no session without an account, so none of this has been tried in one.
import { withoutAcp, type Quirks } from "./quirks";

const MINIMAL_TOOLS = ["Read", "Write", "Edit", "Bash"];

export const qoder: Quirks = {
  name: /^qoder-?cli$/,
  modes: { ask: ["default"], edits: ["default"], all: ["default"] },
  toolArguments: ({ profile, tools, disallowedTools }) => [
    ...disallowedTools.flatMap((tool) => ["--disallowed-tools", tool]),
    ...["--permission-mode", "default"],
    // This one takes every word that follows it.
    "--tools",
    ...(profile === "qoder-minimal-v1" ? MINIMAL_TOOLS : tools),
  ],
  signInCommand: (argv) => [...withoutAcp(argv), "login"],
};

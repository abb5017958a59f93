// A host for tests to kill: it runs the command that it is given.
import { runShell } from "../../src/platform/process/shell";

const options = { cwd: process.cwd(), env: process.env, timeoutMs: 100_000 };
void runShell(process.argv[2], { ...options, redact: (text) => text });

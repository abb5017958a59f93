// An ACP agent that opens no session until its sign-in has written the file that it is given.
import { existsSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [token, mode] = process.argv.slice(2);
if (mode === "login") {
  writeFileSync(token, "signed in");
  process.exit(0);
}

const authMethods = [{ id: "login", name: "Log in", type: "terminal", args: ["login"] }];
const ANSWERS = {
  initialize: {
    result: { protocolVersion: 1, agentInfo: { name: "shy", version: "1" }, authMethods },
  },
  "session/new": existsSync(token)
    ? { result: { sessionId: "one" } }
    : { error: { code: -32000, message: "Authentication required" } },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line);
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...ANSWERS[method] }));
}

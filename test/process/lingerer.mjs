// Stays alive, after writing its id to a file in the folder that it is given. With a way to hide,
// it starts a copy of itself in that way instead.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const WAYS = {
  child: {},
  "own-session": { detached: true },
  "no-environment": { env: {} },
  "own-session-no-environment": { detached: true, env: {} },
};

const [folder, way, then] = process.argv.slice(2);
const linger = () => setTimeout(() => undefined, 100_000);

if (way in WAYS) {
  const copy = spawn(process.execPath, [process.argv[1], folder], WAYS[way]);
  copy.stdout.once("data", () => then === "exit" && process.exit());
} else {
  if (way === "stubborn") process.on("SIGTERM", linger);
  writeFileSync(join(folder, String(process.pid)), "");
  console.log("ready");
}
linger();

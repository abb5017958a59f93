// Where Linux allows it, agents run as an ordinary user in a network that holds nothing but the
// scripted model.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import which from "which";

const ISOLATE = [
  ...["--user", "--map-user=1000", "--map-group=1000", "--keep-caps", "--net"],
  ...["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh"],
];

/** Opens a port inside the namespace, hands it to its parent, and keeps the namespace alive. */
const HOLDER = `
  const port = require("node:net").createServer().listen(0, "127.0.0.1", () => {
    process.send("listening", port, () => port.close());
  });
  process.on("disconnect", () => process.exit());
`;

export const canIsolate = spawnSync("unshare", [...ISOLATE, "true"]).status === 0;

/** Serves until the test ends. A command reaches `url` when `enter` goes in front of it. */
export async function serve(server: Server) {
  onTestFinished(() => server.close().closeAllConnections());
  const { port, enter } = canIsolate ? await isolatedPort() : { port: undefined, enter: [] };
  await once(port ? server.listen(port) : server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, enter };
}

async function isolatedPort() {
  const holder = spawn("unshare", [...ISOLATE, process.execPath, "--eval", HOLDER], {
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => holder.disconnect());
  const [, port] = await once(holder, "message");
  const namespaces = [`--target=${holder.pid}`, "--user", "--net", "--preserve-credentials"];
  return { port, enter: [which.sync("nsenter"), ...namespaces] };
}

// Plays the agent's side of a recording over a real connection. Besides frames, a recording may
// hold { print, times, to } and { exit }.
import { once } from "node:events";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [recording, ...args] = process.argv.slice(2);
const root = JSON.stringify(process.cwd()).slice(1, -1);
const entries = JSON.parse(readFileSync(recording, "utf8").replaceAll("/workspace/demo", root));
appendFileSync(
  `${recording}.starts`,
  `${JSON.stringify({ pid: process.pid, args, env: process.env })}\n`,
);

const liveIds = new Map();
const awaitedAnswers = new Map();
const isCue = ({ dir, frame }) => dir === "client->agent" && frame.method;
const send = (frame) => print(`${JSON.stringify({ jsonrpc: "2.0", ...frame })}\n`);

async function print(text, stream = process.stdout) {
  if (!stream.write(text)) await once(stream, "drain");
}

createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (!message.method) return awaitedAnswers.get(message.id)?.();
  const cue = entries.findIndex((entry) => isCue(entry) && entry.frame.method === message.method);
  if (cue < 0) return improvise(message);
  liveIds.set(entries[cue].frame.id, message.id);
  play(entries.slice(cue + 1));
});

async function play(rest) {
  for (const entry of rest) {
    if (isCue(entry)) return;
    if ("exit" in entry) process.exit(entry.exit);
    for (let time = 0; entry.print && time < (entry.times ?? 1); time++) {
      await print(entry.print, process[entry.to ?? "stdout"]);
    }
    if (entry.dir !== "agent->client") continue;
    const { id, method } = entry.frame;
    if (method && id !== undefined) {
      await Promise.all([
        new Promise((resolve) => awaitedAnswers.set(id, resolve)),
        send(entry.frame),
      ]);
    } else await send(method ? entry.frame : { ...entry.frame, id: liveIds.get(id) });
  }
}

/** Settings that the recording did not change are taken, as the real agents take them. */
function improvise({ id, method, params }) {
  if (id === undefined) return;
  if (/^session\/set_mode(l)?$/.test(method)) return send({ id, result: {} });
  if (method !== "session/set_config_option") {
    return send({ id, error: { code: -32601, message: "Method not found" } });
  }
  const { configOptions } = entries.find(({ frame }) => frame?.result?.sessionId).frame.result;
  configOptions.find((option) => option.id === params.configId).currentValue = params.value;
  return send({ id, result: { configOptions } });
}

// An ACP agent that follows the JSON script named on its command line. It speaks raw JSON-RPC, so
// that it starts quickly and can misbehave. agent.ts describes the script.
import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const scriptPath = process.argv[2];
const script = JSON.parse(fs.readFileSync(scriptPath, "utf8"));
const sessionId = randomUUID();
const settings = { model: Object.keys(script.models)[0] };
const choices = { model: Object.keys(script.models), ...script.options };
const cancelled = new AbortController();
const replies = new Map();
let cwd,
  usage,
  calls = 0;

const send = (message) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (update) => send({ method: "session/update", params: { sessionId, update } });
const text = (text) => ({ type: "text", text });
const read = (path) => (fs.existsSync(path) ? fs.readFileSync(path, "utf8") : undefined);

function call(name, kind, title, rawInput, work) {
  const toolCallId = `call-${++calls}`;
  update({
    sessionUpdate: "tool_call",
    toolCallId,
    name,
    kind,
    title,
    rawInput,
    status: "in_progress",
  });
  let outcome;
  try {
    outcome = { status: "completed", content: [work()] };
  } catch (error) {
    outcome = { status: "failed", content: [output(`${error.stdout ?? ""}${error.message}`)] };
  }
  update({ sessionUpdate: "tool_call_update", toolCallId, ...outcome });
}

const output = (value) => ({ type: "content", content: text(String(value)) });

const STEPS = {
  say: (step) => void update({ sessionUpdate: "agent_message_chunk", content: text(step.say) }),
  read({ read: path, title = `Read ${path}` }) {
    const file = resolve(cwd, path);
    call("Read", "read", title, { file_path: file }, () => output(fs.readFileSync(file)));
  },
  write({ write: path, text: newText, title = `Write ${path}` }) {
    const file = resolve(cwd, path);
    call("Write", "edit", title, { file_path: file, content: newText }, () => {
      const oldText = read(file);
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(file, newText);
      return { type: "diff", path: file, oldText, newText };
    });
  },
  run({ run: command, title = command }) {
    call("Bash", "execute", title, { command }, () =>
      output(execSync(command, { cwd, stdio: "pipe" })),
    );
  },
  async ask({ ask: command }) {
    const toolCall = {
      toolCallId: `ask-${++calls}`,
      kind: "execute",
      title: command,
      rawInput: { command },
    };
    const options = [
      { optionId: "always", name: "Always allow", kind: "allow_always" },
      { optionId: "once", name: "Allow", kind: "allow_once" },
      { optionId: "no", name: "Reject", kind: "reject_once" },
    ];
    const id = randomUUID();
    send({ id, method: "session/request_permission", params: { sessionId, toolCall, options } });
    const { outcome } = await new Promise((settle) => replies.set(id, settle));
    if (outcome.outcome === "cancelled") return "cancelled";
    if (outcome.optionId !== "no") STEPS.run({ run: command });
  },
  wait: (step) => pause(step.wait, undefined, { signal: cancelled.signal }),
  async until(step) {
    while (!fs.existsSync(step.until)) await STEPS.wait({ wait: 25 });
  },
  tokens({ tokens }) {
    usage = { inputTokens: tokens - 100, outputTokens: 100, totalTokens: tokens };
  },
  cost({ cost: amount, tokens = 1000 }) {
    STEPS.tokens({ tokens });
    update({
      sessionUpdate: "usage_update",
      used: tokens,
      size: 200_000,
      cost: { amount, currency: "USD" },
    });
  },
  print: (step) => void process.stdout.write(`${step.print}\n`),
  error(step) {
    throw Object.assign(new Error(step.error), { code: step.code ?? -32603 });
  },
  exit: (step) => process.exit(step.exit),
  stop: (step) => step.stop,
  if: (step) =>
    follow((read(join(cwd, step.if))?.includes(step.has ?? "") ? step.then : step.else) ?? []),
  turns: (step) => follow(step.turns[nextTurn() % step.turns.length]),
};

async function follow(steps) {
  for (const step of steps) {
    const stopReason = await STEPS[Object.keys(step)[0]](step);
    if (stopReason) return stopReason;
  }
}

/** Counts this model's prompts across processes. */
function nextTurn() {
  for (let turn = 0; ; turn++) {
    try {
      fs.mkdirSync(join(dirname(scriptPath), `turn-${encodeURIComponent(settings.model)}-${turn}`));
      return turn;
    } catch (error) {
      if (error.code !== "EEXIST") throw error;
    }
  }
}

const configOptions = () =>
  Object.entries(choices).map(([id, values]) => ({
    id,
    name: id,
    type: "select",
    category: id === "model" ? id : undefined,
    currentValue: settings[id] ?? values[0],
    options: values.map((value) => ({ value, name: value })),
  }));

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: {
      name: script.name ?? "scripted",
      title: script.name ?? "Scripted agent",
      version: "1.0.0",
    },
  }),
  "session/new"(params) {
    cwd = params.cwd;
    return { sessionId, configOptions: configOptions() };
  },
  "session/set_config_option"({ configId, value }) {
    if (!script.ignoresSettings) settings[configId] = value;
    return { configOptions: configOptions() };
  },
  async "session/prompt"({ prompt }) {
    const seen = { ...settings, cwd, prompt: prompt[0].text, pid: process.pid, at: Date.now() };
    const { PORT, TMPDIR } = process.env;
    fs.appendFileSync(
      join(dirname(scriptPath), "prompts.jsonl"),
      `${JSON.stringify({ ...seen, PORT, TMPDIR })}\n`,
    );
    const stopReason = await follow(script.models[settings.model]).catch((error) => {
      if (!cancelled.signal.aborted) throw error;
      return "cancelled";
    });
    return { stopReason: stopReason ?? "end_turn", usage };
  },
  "session/cancel": () => cancelled.abort(),
};

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const { id, method, params, result } = JSON.parse(line);
    if (!method) return replies.get(id)?.(result);
    try {
      if (!METHODS[method]) throw Object.assign(new Error("Method not found"), { code: -32601 });
      const answer = await METHODS[method](params);
      if (id !== undefined) send({ id, result: answer });
    } catch ({ code, message }) {
      if (id !== undefined) send({ id, error: { code, message } });
    }
  });

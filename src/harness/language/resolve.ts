// Checks what a .harness file declares, and refuses what a host could not really deliver.
import type { Host } from "../../evidence/definition";
import { InputError } from "../../platform/errors";
import {
  errorAt,
  type Agent,
  type Declaration,
  type Declared,
  type HarnessFile,
  type Word,
} from "./syntax";

const BUILT_IN_TOOLS: Record<Host, string[]> = {
  acp: [],
  qoder: ["workspace.read", "workspace.write", "process.exec"],
};

/** The skills that the harness `id` delivers, in the order in which it uses them. */
export function skillsOf(file: HarnessFile, id: string, host: Host): Declared<"skill">[] {
  const harnesses = allOf(file, "harness");
  const harness = harnesses.find(({ name }) => name.text === id);
  if (!harness) {
    const known = harnesses.map(({ name }) => name.text).join(", ") || "none";
    throw new InputError(`${file.path} declares no harness "${id}". It declares: ${known}.`);
  }
  const agent = onlyAgentOf(file, harness);
  refuseOtherHost(file, harness, host);
  const tool = agent.tools.find(({ text }) => !BUILT_IN_TOOLS[host].includes(text));
  if (tool) {
    const message = `The ${host} host cannot provide the tool "${tool.text}". Remove the requirement.`;
    throw errorAt(file.path, tool, message);
  }
  const [server] = agent.servers;
  if (server) {
    const message = `The ${host} host cannot connect the MCP server "${server.text}". Remove the line.`;
    throw errorAt(file.path, server, message);
  }
  return [...new Set(agent.skills.map((name) => lookUp(file, "skill", name)))];
}

export function refuseDuplicates({ path, declarations }: HarnessFile): void {
  const seen = new Set<string>();
  for (const { kind, name } of declarations) {
    const title = `${kind} "${name.text}"`;
    if (seen.has(title)) throw errorAt(path, name, `The ${title} is declared twice. Rename one.`);
    seen.add(title);
  }
}

function onlyAgentOf(file: HarnessFile, harness: Declared<"harness">): Agent {
  const { flow } = lookUp(file, "workflow", harness.workflow);
  if (flow.style !== "session") {
    const message = `Only a session workflow can run, and this one is a ${flow.style}.`;
    throw errorAt(file.path, harness.workflow, message);
  }
  const [agent, second] = harness.agents;
  if (second) throw errorAt(file.path, second.name, "Only a harness with one agent can run.");
  if (agent?.name.text !== flow.agent.text) {
    const message = `This harness needs an agent "${flow.agent.text}", which its workflow names.`;
    throw errorAt(file.path, agent?.name ?? harness.name, message);
  }
  return agent;
}

/** A harness with no deployment runs on any host. */
function refuseOtherHost(file: HarnessFile, harness: Declared<"harness">, host: Host): void {
  const adapters = allOf(file, "deployment")
    .filter((deployment) => lookUp(file, "harness", deployment.harness) === harness)
    .map(({ runtime }) => lookUp(file, "runtime", runtime).adapter);
  const needed = `@harness/adapter-${host}`;
  if (!adapters[0] || adapters.some(({ text }) => text === needed)) return;
  const message =
    `The harness "${harness.name.text}" is deployed on "${adapters[0].text}", but the ` +
    `manifest's host is ${host}. Add a deployment on "${needed}".`;
  throw errorAt(file.path, adapters[0], message);
}

function lookUp<Kind extends Declaration["kind"]>(file: HarnessFile, kind: Kind, name: Word) {
  const found = allOf(file, kind).find((declared) => declared.name.text === name.text);
  if (!found) throw errorAt(file.path, name, `No ${kind} "${name.text}" is declared.`);
  return found;
}

function allOf<Kind extends Declaration["kind"]>({ declarations }: HarnessFile, kind: Kind) {
  return declarations.filter((declared): declared is Declared<Kind> => declared.kind === kind);
}

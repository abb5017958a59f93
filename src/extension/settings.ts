// The user's settings, checked like any other input.
import { resolve } from "node:path";
import { Type, type Static, type TSchema } from "@sinclair/typebox";
import { Value } from "@sinclair/typebox/value";
import * as vscode from "vscode";
import { launchOf } from "../agent/presets";
import type { AgentLaunch } from "../agent/session";
import { Prices } from "../evidence/report";
import { Text } from "../evidence/shapes";
import { checked } from "../platform/documents";

/** A preset's id, or a whole command. It is empty until the user chooses. */
const AgentSetting = Type.Union([Type.String(), Type.Array(Text)]);

/** package.json gives this setting `machine` scope, so VS Code ignores a workspace's value. */
export function readAgent(): Static<typeof AgentSetting> {
  return read("agent", AgentSetting);
}

export async function writeAgent(agent: Static<typeof AgentSetting>): Promise<void> {
  await vscode.workspace
    .getConfiguration("forkpoint")
    .update("agent", agent, vscode.ConfigurationTarget.Global);
}

export function readLaunch(): AgentLaunch | undefined {
  const agent = readAgent();
  return agent.length > 0 ? launchOf(agent) : undefined;
}

/** Asks for an agent if none is set. Undefined if the user declines. */
export async function requireLaunch(): Promise<AgentLaunch | undefined> {
  if (!readLaunch()) await vscode.commands.executeCommand("forkpoint.selectAgent");
  return readLaunch();
}

export function readPrices(): Prices {
  return read("prices", Prices);
}

export function readJobs(): number {
  return read("jobs", Type.Integer({ minimum: 1 }));
}

/** An absolute path, or undefined without a catalog. */
export function readHistoryCatalog(root: string): string | undefined {
  const path = read("historyCatalog", Type.String(), vscode.Uri.file(root));
  return path ? resolve(root, path) : undefined;
}

function read<Schema extends TSchema>(
  name: string,
  schema: Schema,
  scope?: vscode.Uri,
): Static<Schema> {
  const value = vscode.workspace.getConfiguration("forkpoint", scope).get(name);
  // VS Code hands objects out as proxies, which cannot be sent to a worker.
  return checked(schema, Value.Clone(value), `The setting forkpoint.${name}`);
}

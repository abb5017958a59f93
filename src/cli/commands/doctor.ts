import type { Command } from "commander";
import { installedPresets, launchOf, PRESETS } from "../../agent/presets";
import { checkAgent, describeHealth } from "../../agent/probe";
import {
  agentOptions,
  chosenLaunch,
  jsonOption,
  type AgentFlags,
  type OutputFlags,
} from "../options";
import { EXIT, plain, print } from "../output";

export function doctorCommand(program: Command): void {
  const command = program
    .command("doctor")
    .description(
      "report an agent's version, sign-in, models and options; by default, of each that is installed",
    );
  agentOptions(jsonOption(command)).action(doctor);
}

async function doctor(flags: AgentFlags & OutputFlags): Promise<void> {
  const chosen = chosenLaunch(flags);
  const installed = chosen ? [] : await installedPresets();
  const missing = chosen ? [] : PRESETS.filter((preset) => !installed.includes(preset));
  const launches = chosen ? [chosen] : installed.map(({ id }) => launchOf(id));
  const reports = await Promise.all(launches.map((launch) => checkAgent(launch)));

  const agents = reports.map((health) => ({ ...health, problem: health.problem?.message }));
  print(flags, { agents, missing: missing.map(({ id, install }) => ({ id, install })) }, () => [
    ...reports.flatMap((health) => [...describeHealth(health).map(plain), ""]),
    ...missing.map(({ title, install }) => `${title} is not installed: ${install}`),
  ]);
  if (reports.every(({ problem }) => problem))
    process.exitCode = chosen ? EXIT.badInput : EXIT.noResult;
}

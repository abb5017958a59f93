#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { description, version } from "../../package.json";
import { InputError, messageOf } from "../platform/errors";
import { adoptCommand } from "./commands/adopt";
import { checkpointCommand } from "./commands/checkpoint";
import { compareCommand } from "./commands/compare";
import { demoCommand } from "./commands/demo";
import { doctorCommand } from "./commands/doctor";
import { gradeCommands } from "./commands/grade";
import { powerCommand } from "./commands/power";
import { runCommands } from "./commands/run";
import { shareCommands } from "./commands/share";
import { storedCommands } from "./commands/stored";
import { suiteCommands } from "./commands/suite";
import { traceCommand } from "./commands/trace";
import { splitArguments } from "./options";
import { EXIT, tell } from "./output";

const COMMANDS = [
  compareCommand,
  runCommands,
  storedCommands,
  gradeCommands,
  adoptCommand,
  shareCommands,
  suiteCommands,
  checkpointCommand,
  traceCommand,
  powerCommand,
  doctorCommand,
  demoCommand,
];

const program = new Command("forkpoint").description(description).version(version).exitOverride();
for (const register of COMMANDS) register(program);

// A reader that has seen enough, as `head` does, must not end a comparison.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => stream.destroy());

program.parseAsync(splitArguments().own).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
    return;
  }
  tell(`forkpoint: ${messageOf(error)}`);
  process.exitCode = error instanceof InputError ? EXIT.badInput : EXIT.noResult;
});

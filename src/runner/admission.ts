// Whether an agent can run an experiment, judged by what it offers.
import { adviceFor } from "../agent/advice";
import type { Definition } from "../evidence/definition";
import type { AgentOffer } from "../evidence/report";
import { InputError } from "../platform/errors";
import type { CheckpointView } from "./definition";
import type { Experiment } from "./experiment";

/** What keeps this agent from running the experiment, and what would limit the comparison. */
export async function adviceOn(
  { manifest: { runtime }, checkpoint }: Experiment<CheckpointView>,
  definition: Definition,
  offer: AgentOffer,
): Promise<{ problems: string[]; warnings: string[] }> {
  const { problems, warnings } = adviceFor(offer, definition, await checkpoint.list());
  const unenforced = [
    runtime.maxTurns && "The limit on turns cannot be set over ACP, so only the time limit holds.",
    runtime.network && "Nothing keeps the agent's shell commands off the network.",
  ];
  return {
    problems,
    warnings: [...warnings, ...unenforced.filter((text) => typeof text === "string")],
  };
}

/** Returns the warnings, if there is no problem. */
export async function admit(...asked: Parameters<typeof adviceOn>): Promise<string[]> {
  const { problems, warnings } = await adviceOn(...asked);
  if (problems.length > 0) throw new InputError(problems.join(" "));
  return warnings;
}

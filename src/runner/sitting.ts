import type { AgentLaunch } from "../agent/session";
import type { Prices } from "../evidence/report";
import type { Journal } from "../store/journal";
import type { Control } from "./control";
import type { Experiment } from "./experiment";
import type { Lab } from "./lab";
import type { Project } from "./project";

/** What all trials share from one start of a comparison to its stop. */
export interface Sitting {
  project: Project;
  experiment: Experiment;
  journal: Journal;
  lab: Lab;
  launch: AgentLaunch;
  prices: Prices;
  control: Control;
  /** Settles once the checks have run on the untouched checkpoint. */
  checkpointGraded: () => Promise<void>;
}

import { join, resolve } from "node:path";
import { InvalidArgumentError } from "commander";
import type { Project } from "../../runner/project";
import { DEFAULT_SUITE_FILE } from "../../suite/file";
import { listSuiteRuns, type Shard } from "../../suite/runs";

export const SUITE_FILE_HELP = `the suite (default: ${DEFAULT_SUITE_FILE} in the repository's root)`;
export const RUN_ID_HELP = "a suite run's id, or `last`";

export function suitePathOf({ repository }: Project, file?: string): string {
  return file === undefined ? join(repository.root, DEFAULT_SUITE_FILE) : resolve(file);
}

export async function suiteRunIdOf({ store }: Project, typed: string): Promise<string> {
  return typed === "last" ? ((await listSuiteRuns(store))[0] ?? typed) : typed;
}

export function shard(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index >= 1 && index <= count) return { index, count };
  throw new InvalidArgumentError("Give a shard from 1/n to n/n, such as 2/4.");
}

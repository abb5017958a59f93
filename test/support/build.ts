import { buildAll } from "../../esbuild.mjs";

/** Tests start the CLI, the demo agent and the watchdog as real processes, from dist. */
export async function setup() {
  await buildAll();
}

import { join } from "node:path";

/** A file that the build puts in dist. Bundles sit there themselves; source sits two levels down. */
export function distFile(name: string): string {
  return join(__dirname, __filename.endsWith(".ts") ? "../../dist" : ".", name);
}

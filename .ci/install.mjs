// Installs the locked dependencies unless they are already there, so that every npm script works
// in a fresh clone.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const packagesIn = (path) =>
  existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
const installed = packagesIn("node_modules/.package-lock.json");
const isMissing = ([path, { version, optional }]) =>
  path && !optional && installed[path]?.version !== version;

if (Object.entries(packagesIn("package-lock.json")).some(isMissing)) {
  // A global install from a git URL runs this too, and hands its own settings down.
  const flags =
    "--global=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  execSync(`npm ci ${flags}`, { stdio: ["ignore", process.stderr, process.stderr] });
}

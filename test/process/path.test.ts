import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findCommand, locateCommand } from "../../src/platform/process/path";
import { folderWith, writeFiles } from "../support/repository";

const folder = folderWith({ "only-at-login": "", "not-executable": "" });
chmodSync(join(folder, "only-at-login"), 0o755);
const profile = `export PATH="$PATH:${folder}"\n`;
writeFiles(process.env.HOME, { ".profile": profile, ".zprofile": profile });

const posix = test.skipIf(process.platform === "win32");

posix("a command that only the login shell knows is found, and starts with that PATH", async () => {
  const { file, env } = await locateCommand("only-at-login", { PATH: "/first" });
  expect(file).toBe(join(folder, "only-at-login"));
  expect(env.PATH).toMatch(new RegExp(`^/first:.*:${folder}`));
});

posix.each([
  ["no-such-command", `was not found. Looked in: /first, .*${folder}`],
  [join(folder, "not-executable"), "does not exist or is not executable"],
])("the error for %s says where it looked", async (name, message) => {
  await expect(findCommand(name, { PATH: "/first" })).rejects.toThrow(new RegExp(message));
});

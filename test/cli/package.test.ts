import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/repository";

test("the npm package needs no dependency, and runs the demo outside the checkout", () => {
  const folder = folderWith({ "package.json": "{}" });
  const npm = (command: string, cwd = folder) =>
    execSync(`npm --offline ${command}`, { cwd, encoding: "utf8", stdio: "pipe" });
  const packed = npm(
    `pack --ignore-scripts --json --pack-destination "${folder}"`,
    join(import.meta.dirname, "../.."),
  );
  npm(`install ./${JSON.parse(packed)[0].filename}`);

  const shipped = readdirSync(join(folder, "node_modules/forkpoint"));
  expect(shipped.sort()).toEqual([
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "dist",
    "media",
    "package.json",
  ]);
  const { contrasts, trials } = JSON.parse(npm("exec -- forkpoint demo --json"));
  expect(contrasts[0].status).toBe("accept");
  expect(trials[0].grade.checks).toMatchObject([
    { id: "words", passed: true },
    { id: "accents", passed: false },
  ]);
});

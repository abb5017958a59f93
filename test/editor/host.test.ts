// Runs host/suite.ts inside a real extension host, on the installed .vsix.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runTests } from "@vscode/test-electron";
import { listFiles, PackageManager } from "@vscode/vsce";
import { build } from "esbuild";
import { expect, inject, test } from "vitest";
import { writeFiles } from "../support/repository";
import { createProfile, type Profile } from "./rig/profile";
import { compareFromCli, sampleAgent, sampleRepository } from "./rig/sample";
import { startServer } from "./rig/window";

const rig = inject("rig");

test("the package is under 1.5 MB and holds neither node_modules nor sources", async () => {
  expect(statSync(rig.vsix).size).toBeLessThan(1_500_000);
  const files = await listFiles({ packageManager: PackageManager.None });
  expect(files).toContain("dist/manifest.schema.json");
  expect(files.filter((file) => /^(node_modules|src|test|webview)\//.test(file))).toEqual([]);
});

test("the extension-host suite passes", async () => {
  const { root } = sampleRepository();
  const { argv } = sampleAgent();
  const experimentId = await compareFromCli(root, argv, "--trials", "1");
  writeFiles(root, { ".vscode/settings.json": '{"forkpoint.agent": ["from-the-workspace"]}' });

  const profile = createProfile(rig, { agent: argv });
  const [suite, results] = [
    join(profile.installed, "suite.js"),
    join(profile.root, "results.json"),
  ];
  profile.env.FORKPOINT_SUITE = JSON.stringify({ results, experimentId, argv });
  await build({
    entryPoints: [join(import.meta.dirname, "host/suite.ts")],
    outfile: suite,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  await runSuite(profile, suite, root);

  // An extension host that dies reports success, so only the file of results counts.
  const outcomes = Object.entries(JSON.parse(readFileSync(results, "utf8")));
  expect(outcomes.length).toBeGreaterThan(0);
  expect(outcomes.filter(([, outcome]) => outcome !== "passed")).toEqual([]);
});

async function runSuite(profile: Profile, suite: string, folder: string) {
  if ("desktop" in rig.editor) {
    return runTests({
      vscodeExecutablePath: rig.editor.desktop,
      extensionDevelopmentPath: profile.installed,
      extensionTestsPath: suite,
      extensionTestsEnv: profile.env,
      launchArgs: [folder, ...profile.args],
    });
  }
  const { page, origin, close } = await startServer(rig.editor, profile);
  const remote = (path: string) => `vscode-remote://${new URL(origin).host}${path}`;
  const payload = JSON.stringify([
    ["extensionDevelopmentPath", remote(profile.installed)],
    ["extensionTestsPath", remote(suite)],
  ]);
  try {
    let hasEnded = false;
    await page.exposeFunction("codeAutomationLog", () => undefined);
    await page.exposeFunction("codeAutomationExit", () => (hasEnded = true));
    await page.goto(`${origin}/?${new URLSearchParams({ folder, payload })}`);
    await expect.poll(() => hasEnded, { timeout: 150_000 }).toBe(true);
  } finally {
    await close();
  }
}

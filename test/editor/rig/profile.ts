// A throwaway profile with the packaged extension installed, and a home that holds nothing personal.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { resolveCliPathFromVSCodeExecutablePath } from "@vscode/test-electron";
import { folderWith, writeFiles } from "../../support/repository";
import type { Rig } from "./package";

export interface ProfileOptions {
  /** The agent's command. */
  agent?: string[];
  settings?: Record<string, unknown>;
  /** A scratch home folder, for a test that puts agents' sessions there. */
  home?: string;
  env?: Record<string, string>;
  /** The files of a second extension. */
  companion?: Record<string, string>;
  /** Leaves Workspace Trust on, so that the folder opens in Restricted Mode. */
  untrusted?: boolean;
}

const QUIET = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.simpleDialog.enable": true,
  "git.autofetch": false,
  "git.openRepositoryInParentFolders": "never",
  "json.schemaDownload.enable": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "update.mode": "none",
  "window.dialogStyle": "custom",
  "window.menuStyle": "custom",
  "workbench.colorTheme": "Dark Modern",
  "workbench.enableExperiments": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.welcomePage.walkthroughs.openOnInstall": false,
};

export type Profile = ReturnType<typeof createProfile>;

export function createProfile({ vsix, editor }: Rig, options: ProfileOptions) {
  const root = folderWith();
  const [data, extensions] = [join(root, "data"), join(root, "extensions")];
  const machine = options.agent ? { "forkpoint.agent": options.agent } : {};
  writeFiles(data, {
    "User/settings.json": JSON.stringify({ ...QUIET, ...machine, ...options.settings }),
    // A server reads settings of `machine` scope from this file only.
    "Machine/settings.json": JSON.stringify(machine),
  });
  if (options.companion) writeFiles(join(extensions, "test.companion-1.0.0"), options.companion);

  const home = options.home ?? folderWith();
  const inherited = ["PATH", "TMPDIR", "TEMP", "SystemRoot", "DISPLAY", "XAUTHORITY"];
  const env: Record<string, string> = {
    ...Object.fromEntries(inherited.map((name) => [name, process.env[name] ?? ""])),
    HOME: home,
    USERPROFILE: home,
    GIT_CONFIG_NOSYSTEM: "1",
    EXTENSIONS_GALLERY: "{}",
    ...options.env,
  };
  const folders = ["--user-data-dir", data, "--extensions-dir", extensions];
  const [program, ...leading] = commandLineOf(editor);
  execFileSync(program, [...leading, ...folders, "--install-extension", vsix], {
    env,
    stdio: "pipe",
    shell: program.endsWith(".cmd"),
  });
  const installed = readdirSync(extensions).find((name) => name.startsWith("forkpoint."));
  return {
    root,
    data,
    env,
    args: options.untrusted ? folders : [...folders, "--disable-workspace-trust"],
    installed: join(extensions, installed),
  };
}

/** code-server's own launcher takes `node` from PATH, which may be too old for it. */
export function commandLineOf(editor: Rig["editor"]) {
  if ("desktop" in editor) return [resolveCliPathFromVSCodeExecutablePath(editor.desktop)];
  const entry = "share/code-server/out/node/entry.js";
  return [join(editor.codeServer, "bin/node"), join(editor.codeServer, entry)];
}

import { existsSync } from "node:fs";
import { copyFile, mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = dirname(fileURLToPath(import.meta.url));

/** Each of these is a process of its own, or is loaded by one. */
const NODE_ENTRIES = {
  extension: "src/extension/activate.ts",
  commands: "src/extension/commands.ts",
  cli: "src/cli/main.ts",
  worker: "src/worker/main.ts",
  watchdog: "src/platform/process/watchdog.ts",
  "demo-agent": "src/demo/agent.ts",
};

const WEBVIEW_ENTRIES = {
  builder: "webview/builder/main.tsx",
  workbench: "webview/workbench/main.tsx",
  suite: "webview/suite/main.tsx",
};

const SQLITE = "node-sqlite3-wasm.wasm";

const present = (entries) =>
  Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(join(root, path))));
const common = { absWorkingDir: root, bundle: true, minify: true, write: false };

export async function buildAll(only) {
  const jobs = [
    ...Object.entries(present(NODE_ENTRIES)).map(([name, path]) => [
      name,
      () =>
        build({
          ...common,
          entryPoints: { [name]: path },
          outdir: "dist",
          platform: "node",
          target: "node20",
          mainFields: ["module", "main"],
          external: ["vscode"],
          define: { "import.meta.url": "__filename" },
        }),
    ]),
    ...Object.entries(present(WEBVIEW_ENTRIES)).map(([name, path]) => [
      name,
      () =>
        build({
          ...common,
          entryPoints: { [name]: path },
          outdir: "dist/webview",
          target: "es2022",
          loader: { ".ttf": "file" },
          assetNames: "[name]",
        }),
    ]),
  ].filter(([name]) => !only?.length || only.includes(name));
  const results = await Promise.allSettled(jobs.map(([, job]) => job()));
  for (const file of results.flatMap((result) => result.value?.outputFiles ?? [])) {
    await mkdir(dirname(file.path), { recursive: true });
    await writeFile(`${file.path}.${process.pid}`, file.contents, { mode: 0o755 });
    await rename(`${file.path}.${process.pid}`, file.path);
  }
  // The bundled SQLite reader looks for this beside the bundle.
  await copyFile(
    join(root, "node_modules/node-sqlite3-wasm/dist", SQLITE),
    join(root, "dist", SQLITE),
  );
  if (!only?.length) await writeManifestSchema();
  return results.every((result) => result.status === "fulfilled");
}

/** The JSON schema that VS Code validates and completes manifests with. */
async function writeManifestSchema() {
  const { outputFiles } = await build({
    ...common,
    entryPoints: ["src/evidence/manifest.ts"],
    format: "esm",
  });
  const source = Buffer.from(outputFiles[0].contents).toString("base64");
  const { Manifest } = await import(`data:text/javascript;base64,${source}`);
  const schema = { ...Manifest, allowComments: true, allowTrailingCommas: true };
  await writeFile(join(root, "dist/manifest.schema.json"), JSON.stringify(schema));
}

if (process.argv[1] === fileURLToPath(import.meta.url) && !(await buildAll(process.argv.slice(2))))
  process.exitCode = 1;

import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";
import writeFileAtomic from "write-file-atomic";

const root = dirname(fileURLToPath(import.meta.url));
const dist = join(root, "dist");

/** Each of these is a process of its own, or is loaded by the extension host. */
const PROGRAMS = {
  extension: "src/extension/activate.ts",
  cli: "src/cli/main.ts",
  worker: "src/worker/main.ts",
  watchdog: "src/platform/process/watchdog.ts",
  "demo-agent": "src/demo/agent.ts",
};

const PAGES = {
  builder: "webview/builder/main.tsx",
  workbench: "webview/workbench/main.tsx",
  suite: "webview/suite/main.tsx",
};

/** Entries share their common code, and what is imported dynamically loads only when needed. */
const SPLIT = {
  absWorkingDir: root,
  bundle: true,
  minify: true,
  write: false,
  format: "esm",
  splitting: true,
  chunkNames: "shared-[name]-[hash]",
};

export async function buildAll() {
  const files = (await Promise.all([programs(), pages(), manifestSchema(), sqlite()])).flat();
  await mkdir(join(dist, "webview"), { recursive: true });
  for (const { path, contents } of files) {
    const mode = basename(path) === "cli.js" ? 0o755 : 0o644;
    // A comparison may be running from this folder.
    await writeFileAtomic(path, contents, { fsync: false, mode });
  }
  const written = new Set([join(dist, "webview"), ...files.map(({ path }) => path)]);
  for (const name of await readdir(dist, { recursive: true })) {
    if (!written.has(join(dist, name)))
      await rm(join(dist, name), { recursive: true, force: true });
  }
}

/** esbuild splits only ES modules, and the extension host loads CommonJS. */
async function programs() {
  const target = { platform: "node", target: "node20" };
  const { outputFiles } = await build({
    ...SPLIT,
    ...target,
    entryPoints: PROGRAMS,
    outdir: dist,
    mainFields: ["module", "main"],
    external: ["vscode"],
    define: { "import.meta.url": "__filename" },
  });
  const commonJs = {
    ...target,
    format: "cjs",
    minify: true,
    supported: { "dynamic-import": false },
  };
  return Promise.all(
    outputFiles.map(async ({ path, text }) => ({
      path,
      contents: (await transform(text, commonJs)).code,
    })),
  );
}

async function pages() {
  const { outputFiles } = await build({
    ...SPLIT,
    entryPoints: PAGES,
    outdir: join(dist, "webview"),
    target: "es2022",
    loader: { ".ttf": "file" },
    assetNames: "[name]",
  });
  return outputFiles;
}

/** The JSON schema that VS Code validates and completes manifests with. */
async function manifestSchema() {
  const { outputFiles } = await build({
    ...SPLIT,
    splitting: false,
    entryPoints: ["src/evidence/manifest.ts"],
  });
  const source = Buffer.from(outputFiles[0].contents).toString("base64");
  const { Manifest } = await import(`data:text/javascript;base64,${source}`);
  const schema = { ...Manifest, allowComments: true, allowTrailingCommas: true };
  return { path: join(dist, "manifest.schema.json"), contents: JSON.stringify(schema) };
}

/** The bundled SQLite reader looks for this file beside itself. */
async function sqlite() {
  const name = "node-sqlite3-wasm.wasm";
  const contents = await readFile(join(root, "node_modules/node-sqlite3-wasm/dist", name));
  return { path: join(dist, name), contents };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await buildAll();

// Runs the benchmarks, and prints each figure beside its baseline.
//   npm run bench [-- NAME [small|usual|large]]
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const SUFFIX = ".bench.ts";
const [name, size] = process.argv.slice(2);
const names = readdirSync(here)
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));

if (name === undefined) {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`);
  // A process each, so that one benchmark's heap does not weigh on the next.
  for (const each of names)
    execFileSync(process.execPath, [process.argv[1], each], { stdio: "inherit" });
} else if (names.includes(name)) {
  await inScratch(() => runOne(name, size ? [size] : ["small", "usual", "large"]));
} else {
  console.error(`Choose one of: ${names.join(", ")}.`);
  process.exitCode = 2;
}

async function runOne(name, sizes) {
  const benchmark = await load(name);
  console.log(`\n## ${name}\n`);
  if (benchmark.print) return benchmark.print();
  console.log(
    "| Work | Forkpoint | Baseline | Baseline ÷ Forkpoint | The baseline is |\n|---|--:|--:|--:|---|",
  );
  for (const size of sizes) {
    for (const { work, unit, ours, baseline, baselineName } of await benchmark.measure(size)) {
      const [left, right] = [ours, baseline].map((value) => `${rounded(value)} ${unit}`);
      console.log(
        `| ${work} | ${left} | ${right} | ${rounded(baseline / ours)} | ${baselineName} |`,
      );
    }
  }
}

function rounded(value) {
  return value.toLocaleString("en", { maximumSignificantDigits: value >= 100 ? 3 : 2 });
}

/** Bundled into dist, where the product's own code looks for its programs. */
async function load(name) {
  const outfile = join(here, `../../dist/${name}.bench.js`);
  await build({
    entryPoints: [join(here, name + SUFFIX)],
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    external: [
      "playwright-core",
      "@vscode/*",
      "esbuild",
      "vitest",
      "axe-core",
      "node-sqlite3-wasm",
    ],
    plugins: [sourcePaths()],
  });
  try {
    return createRequire(import.meta.url)(outfile);
  } finally {
    rmSync(outfile);
  }
}

/** Test helpers find their neighbours through import.meta, which a bundle would lose. */
function sourcePaths() {
  return {
    name: "source-paths",
    setup({ onLoad }) {
      onLoad({ filter: /\.(ts|mjs|js)$/ }, async ({ path }) => {
        const contents = (await readFile(path, "utf8"))
          .replaceAll("import.meta.dirname", JSON.stringify(join(path, "..")))
          .replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path)));
        return { contents, loader: path.endsWith(".ts") ? "ts" : "js" };
      });
    },
  };
}

async function inScratch(work) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fp-bench-")));
  mkdirSync(join(scratch, "tmp"));
  process.env.TMPDIR = join(scratch, "tmp");
  try {
    await work();
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

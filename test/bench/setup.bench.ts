// A setup that installs node_modules, over 20 trials. The packages are local, so that the baseline
// pays for no download.
import { execSync } from "node:child_process";
import { join } from "node:path";
import { comparing, SOLVES, taskRepository } from "../support/comparison";
import { folderWith, writeFiles } from "../support/repository";
import { timed, type Figure, type Size } from "./figure";
import { sourceText } from "./repository";

const PACKAGES = { small: 10, usual: 100, large: 1000 };
const FILES_EACH = 50;
const SETUP = "npm ci";
const CHECK = `node -e "require('package-0')"`;

export async function measure(size: Size): Promise<Figure[]> {
  Object.assign(process.env, {
    npm_config_cache: folderWith(),
    npm_config_offline: "true",
    npm_config_audit: "false",
  });
  const { run } = projectWith(PACKAGES[size]);
  const compareWith = (setup: string) =>
    timed(async () => {
      const flags = ["--trials", "10", "--jobs", "2", "--setup", setup, "--check", CHECK];
      const { json, stderr } = await run(
        ...comparing({ models: { a: SOLVES, b: SOLVES } }, ...flags).args,
      );
      if (json?.trials.filter(({ grade }) => grade?.passed).length !== 20) throw new Error(stderr);
    });
  const ours = await compareWith(SETUP);
  // A command that does more than install is never cloned.
  const baseline = await compareWith(`${SETUP} && exit 0`);

  const files = (PACKAGES[size] * FILES_EACH).toLocaleString("en");
  const baselineName = `the same comparison with \`${SETUP}\` run in every trial`;
  return [
    {
      work: `20 trials with ${files} files in node_modules`,
      unit: "ms",
      ours,
      baseline,
      baselineName,
    },
  ];
}

function projectWith(count: number) {
  const repository = taskRepository({ ".gitignore": "node_modules\n" });
  const tarballs = folderWith();
  const dependencies = {};
  for (let index = 0; index < count; index++) {
    const name = `package-${index}`;
    const folder = folderWith({
      "package/package.json": JSON.stringify({ name, version: "1.0.0" }),
      "package/index.js": "",
    });
    for (let file = 2; file < FILES_EACH; file++) {
      writeFiles(folder, {
        [`package/lib/part${file % 5}/file${file}.js`]: sourceText(name + file, 60),
      });
    }
    execSync(`tar -czf "${join(tarballs, name)}.tgz" package`, { cwd: folder });
    dependencies[name] = `file:${join(tarballs, name)}.tgz`;
  }
  repository.write({ "package.json": JSON.stringify({ name: "project", dependencies }) });
  execSync("npm install && rm -rf node_modules", { cwd: repository.root });
  repository.commit({});
  return repository;
}

// The .git folder that an agent sees. It is a few plain files, so it costs no process to make, and
// nothing of Forkpoint's depends on what the agent does to it.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { textFile, writeBundle, type Bundle } from "../../platform/bundle";
import { ifPresent } from "../../platform/errors";
import type { Repository } from "../../platform/git/repository";
import { gitFields } from "../../platform/git/run";
import { quoted } from "../../platform/git/text";
import { copyIndex } from "./commits";
import type { History } from "./starts";

/** What makes git treat files, and name their author, as it does in the user's repository. */
const CARRIED_OVER =
  "^(core\\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|excludesfile|attributesfile)|" +
  "user\\.(name|email)|filter\\..+|extensions\\.objectformat)$";

/** The files that every trial's repository has alike. `excluded` are paths that its git ignores. */
export async function templateOf(repository: Repository, excluded: string[]): Promise<Bundle> {
  const settings = await gitFields(repository, ["config", "-z", "--get-regexp", CARRIED_OVER], {
    allow: [1],
  });
  const config = [
    ...settings.map((setting) => setting.split(/\n(.*)/s)),
    [
      "core.repositoryformatversion",
      settings.some((line) => line.startsWith("extensions.")) ? "1" : "0",
    ],
    ["core.hooksPath", ".git/hooks"],
    ["commit.gpgSign", "false"],
    // Neither may leave a process behind that outlives the trial.
    ["core.fsmonitor", "false"],
    ["gc.auto", "0"],
  ];
  const info = async (name: string) =>
    (await ifPresent(readFile(join(repository.commonDir, "info", name), "utf8"))) ?? "";
  const patterns = excluded.map((path) => `/${path.replace(/[\\*?[\] ]/g, "\\$&")}\n`).join("");
  return new Map([
    ["config", textFile(config.map(configLines).join(""))],
    ["info/exclude", textFile(`${await info("exclude")}\n${patterns}`)],
    ["info/attributes", textFile(await info("attributes"))],
  ]);
}

export async function writePrivateRepository(
  root: string,
  template: Bundle,
  history: History,
  index: string,
): Promise<void> {
  const folder = join(root, ".git");
  const lines = (values: string[]) => values.map((value) => `${value}\n`).join("");
  await writeBundle(
    folder,
    new Map([
      ...template,
      ["HEAD", textFile(lines([history.head]))],
      ["objects/info/alternates", textFile(lines(history.stores))],
    ]),
  );
  await mkdir(join(folder, "refs"));
  if (history.shallow.length > 0) await writeFile(join(folder, "shallow"), lines(history.shallow));
  await copyIndex(index, join(folder, "index"));
}

function configLines([key = "", value = "true"]: string[]): string {
  const [section = "", ...rest] = key.split(".");
  const name = rest.pop() ?? "";
  return `[${section}${rest.length > 0 ? ` ${quoted(rest.join("."))}` : ""}]\n\t${name} = ${quoted(value)}\n`;
}

import { scriptedAgent } from "../support/agent";
import { repositoryWith } from "../support/repository";

/** Runs every file in test/. It is a folder's index, so that the check is one short command. */
export const CHECK = "node test";

const RUNNER = `for (const name of require("fs").readdirSync(__dirname)) require("./" + name);`;

export const feature = (name) => ({
  [`${name}.js`]: `module.exports = "${name}";`,
  [`test/${name}.js`]: `require("assert").equal(require("../${name}"), "${name}");`,
});

/** A repository in which each of `names` was added, with its test, by a commit of its own. */
export function historyWith(...names: string[]) {
  const repo = repositoryWith({ "test/index.js": RUNNER, "AGENTS.md": "old rules" });
  const commits = names.map((name) => repo.commit(feature(name), `Add ${name}`));
  return { ...repo, commits };
}

/** The steps that solve the tasks for `names`. */
export const solving = (...names: string[]) =>
  names.map((name) => ({ write: `${name}.js`, text: feature(name)[`${name}.js`] }));

export function agentFlags(models) {
  const agent = scriptedAgent({ models });
  return { agent, flags: ["--permissions", "all", "--json", "--", ...agent.argv] };
}

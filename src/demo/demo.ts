// A comparison that needs no account: a scripted agent on a sample repository, graded by real tests.
import { mkdtemp, realpath } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { AgentLaunch } from "../agent/session";
import { emptyDraft, type Draft } from "../evidence/draft";
import { textFile, writeBundle } from "../platform/bundle";
import { git } from "../platform/git/run";
import { distFile } from "../platform/installation";
import { nodeCommand } from "./node";
import { DEMO_REQUEST, SAMPLE_FILES } from "./sample";

export { DEMO_AGENT_NAME } from "./name";

export async function createDemo(): Promise<{ root: string; draft: Draft; launch: AgentLaunch }> {
  const root = join(await realpath(await mkdtemp(join(tmpdir(), "demo-"))), "slugs");
  await writeBundle(
    root,
    new Map(Object.entries(SAMPLE_FILES).map(([path, text]) => [path, textFile(text)])),
  );
  const author = ["-c", "user.name=Forkpoint demo", "-c", "user.email=demo@forkpoint.invalid"];
  await git({ root }, ["init", "--quiet", "--initial-branch=main"]);
  await git({ root }, ["add", "--all", "--force"]);
  await git({ root }, [...author, "commit", "--quiet", "--message", "Add slugify and its tests"]);

  const node = await nodeCommand();
  const checks = ["words", "accents"].map((id) => ({
    id,
    command: `${node} --test test/${id}.test.js`,
  }));
  const draft: Draft = {
    ...emptyDraft(),
    request: DEMO_REQUEST,
    variants: [{ model: "hasty" }, { model: "careful" }],
    permissions: "all",
    grading: { checks },
  };
  return { root, draft, launch: demoLaunch() };
}

export function demoLaunch(): AgentLaunch {
  // Inside VS Code, this process's own program is Electron.
  return {
    argv: [process.execPath, distFile("demo-agent.js")],
    env: { ELECTRON_RUN_AS_NODE: "1" },
  };
}

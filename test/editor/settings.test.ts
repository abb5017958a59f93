import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { planOf } from "../../src/checkpoint/plan";
import { digest } from "../../src/platform/digest";
import { openRepository } from "../../src/platform/git/repository";
import { piSession } from "../history/homes";
import { scriptedAgent } from "../support/agent";
import { folderWith } from "../support/repository";
import { builderOf } from "./rig/builder";
import { openEditor } from "./rig/editor";
import { shown } from "./rig/expect";
import { REQUEST, sampleRepository, sumWith } from "./rig/sample";
import { workbenchOf } from "./rig/workbench";

async function catalogFor(root: string) {
  const plan = await planOf(await openRepository(root), "HEAD");
  const item = {
    id: "one",
    title: "Last week's attempt",
    checkpointRef: { plan: "plan.json", digest: digest(plan) },
    request: { prompt: "prompt.md", verified: true },
    observed: { trajectory: "run.jsonl", startCheckpointVerified: true },
  };
  const adapter = { id: "team", label: "Team runs" };
  const folder = folderWith({
    "plan.json": plan,
    "prompt.md": REQUEST,
    "run.jsonl": piSession(root),
    "catalog.json": JSON.stringify({
      schemaVersion: "checkpoint-history.v1",
      adapter,
      items: [item],
    }),
  });
  return join(folder, "catalog.json");
}

test("a catalog's run is replayed, with a cost from the user's prices", async () => {
  const { root } = sampleRepository();
  const steps = [{ write: "sum.js", text: sumWith("+") }, { tokens: 100_100 }];
  const settings = {
    "forkpoint.historyCatalog": await catalogFor(root),
    "forkpoint.prices": { small: { input: 2, output: 0 }, large: { input: 10, output: 0 } },
  };
  const agent = scriptedAgent({ models: { small: steps, large: steps } }).argv;
  const editor = await openEditor({ folder: root, agent, settings });
  onTestFinished(editor.close);
  const [builder, workbench] = [builderOf(editor), workbenchOf(editor)];

  await editor.command("Compare: New Comparison");
  await builder.ready();
  await editor.panel.getByRole("radio", { name: "Historical Replay" }).click();
  await builder.button(/^Last week's attempt/).click();
  await expect.poll(() => builder.field("Request").inputValue()).toBe(REQUEST);
  await builder.choose("Candidate model", "large");
  await builder.choose("Trials per run", "1");
  await builder.button("Lock Replay and Run").click();

  await workbench.show("Summary");
  await shown(workbench.section("Pass rate")).toMatch(/\$0\.20 computed[^]*\$1\.00 computed/);
  await editor.screenshot("settings-computed-cost");

  await shown(workbench.card("Baseline")).toContain("default model");
  await workbench.card("Baseline").getByRole("button", { name: "Swap sides" }).click();
  await shown(workbench.card("Baseline")).toContain("large");
  expect(editor.errors).toEqual([]);
});

import { expect, test } from "vitest";
import { COPILOT } from "./agents";
import { TOKENS } from "./model/exchange";
import { BUG, buggyRepository, CHECK, FIX, following, stage } from "./stage";

const { read, search, run, replace } = COPILOT.tools;

test("Copilot CLI asks, and gives the same calls and tokens as the others", async () => {
  const { root } = buggyRepository();
  const file = `${root}/sum.js`;
  const model = following(read(file), search("sum"), run(CHECK), replace(file, BUG, FIX));
  const { report, asked, calls } = await (
    await stage(COPILOT, model)
  ).session(root, { permissions: "ask" });

  expect(asked.map(({ subject }) => subject)).toEqual([CHECK, "sum.js"]);
  expect(calls.map(({ kind, resource, status }) => [kind, resource, status])).toEqual([
    ["read", "sum.js", "completed"],
    ["search", "sum", "completed"],
    ["execute", CHECK, "failed"],
    ["edit", "sum.js", "completed"],
  ]);
  expect(report).toMatchObject({
    ending: { reason: "completed" },
    metrics: { inputTokens: 5 * TOKENS.input, totalTokens: 5 * TOKENS.total },
  });
});

test.each([
  [401, "sign-in"],
  [429, "rate-limit"],
])("Copilot CLI is not judged on a %i, though its turn ends normally", async (status, reason) => {
  const { session } = await stage(COPILOT, following(status));
  const { report } = await session(buggyRepository().root, {});
  expect(report).toMatchObject({ stopReason: "end_turn", ending: { reason } });
});

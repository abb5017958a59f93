// Tokens and cost with one meaning for every agent.
import type { Cost } from "@agentclientprotocol/sdk";
import type { Metrics, Prices } from "../evidence/report";
import type { Quirks, TurnShape } from "./quirks/quirks";
import { usageByModel, usageIn, type PromptAnswer, type Usage } from "./responses";

export interface Spending extends TurnShape {
  /** Without an answer the turn was cut short, and any figure so far is only a part. */
  answer?: PromptAnswer;
  /** The agent's last running total. */
  cost?: Cost;
  model?: string;
}

type Tokens = Required<Pick<Metrics, "inputTokens" | "outputTokens" | "totalTokens">> &
  Pick<Metrics, "cachedTokens">;

export function usageMetrics(spending: Spending, prices: Prices, quirks: Quirks): Metrics {
  const { answer, cost, model } = spending;
  if (!answer) return {};
  const usage = (quirks.usageOf ?? wholeUsage)(answer, spending);
  // Zero is what agents report for a turn that they did not count, or a model with no known price.
  const tokens = usage?.totalTokens ? tokensOf(usage, quirks) : undefined;
  if (cost?.currency === "USD" && cost.amount > 0) {
    return { ...tokens, costUsd: cost.amount, costSource: "reported" };
  }
  const used = usageByModel(answer);
  const names = [model, used.length === 1 ? used[0]?.model : undefined];
  const [price] = names.flatMap((name) =>
    name && Object.hasOwn(prices, name) ? (prices[name] ?? []) : [],
  );
  if (!tokens || !price) return { ...tokens };
  const microdollars =
    tokens.inputTokens * price.input +
    (tokens.cachedTokens ?? 0) * (price.cached ?? price.input) +
    tokens.outputTokens * price.output;
  return { ...tokens, costUsd: microdollars / 1e6, costSource: "computed" };
}

/** Nothing says that a turn's usage includes its subagents'. */
function wholeUsage(answer: PromptAnswer, { delegated }: TurnShape): Usage | undefined {
  return delegated ? undefined : usageIn(answer);
}

function tokensOf(usage: Usage, quirks: Quirks): Tokens {
  const cachedTokens = usage.cachedReadTokens ?? undefined;
  const sum = usage.inputTokens + (cachedTokens ?? 0) + (usage.cachedWriteTokens ?? 0);
  const overlaps = quirks.inputIncludesCache ?? sum + usage.outputTokens > usage.totalTokens;
  const allInput = overlaps ? usage.inputTokens : sum;
  const inputTokens = Math.max(0, allInput - (cachedTokens ?? 0));
  // Reasoning is inside the output count for some agents and beside it for others.
  const outputTokens = Math.max(usage.outputTokens, usage.totalTokens - allInput);
  return { inputTokens, cachedTokens, outputTokens, totalTokens: allInput + outputTokens };
}

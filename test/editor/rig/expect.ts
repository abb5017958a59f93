import type { Locator } from "playwright-core";
import { expect } from "vitest";

/** Waits for the text that `locator` shows to meet the matcher that follows. */
export function shown(locator: Locator) {
  return expect.poll(async () => (await locator.allInnerTexts()).join("\n"));
}

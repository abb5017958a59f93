// The page's side of the conversation with the extension host.
import type { BuilderPlace, FromBuilder, Pickable, ToBuilder } from "../../src/protocol/builder";
import { connect } from "../bridge";

export const { post, useMessages, saveState } = connect<ToBuilder, FromBuilder, BuilderPlace>();

/** The host answers in order, also for a picker that a later one dismissed. */
const waiting: ((value?: string) => void)[] = [];

/** Opens one of VS Code's pickers. Undefined if the user dismisses it. */
export function pick(what: Pickable): Promise<string | undefined> {
  post({ type: "pick", what });
  return new Promise((resolve) => waiting.push(resolve));
}

export function settlePick(value?: string): void {
  waiting.shift()?.(value);
}

// The Builder's form, in its user's words.
import type { Editor } from "./editor";

export function builderOf({ panel }: Editor) {
  const field = (name: string) => panel.getByRole("textbox", { name, exact: true });
  const dropdown = (name: string) => panel.getByRole("combobox", { name, exact: true });
  const button = (name: string | RegExp) => panel.getByRole("button", { name, exact: true });
  return {
    field,
    dropdown,
    button,
    row: (name: string) => panel.getByRole("group", { name, exact: true }),
    lock: button(/^Lock/),
    footer: panel.locator("footer"),
    outlook: panel.getByRole("complementary", { name: "Before you run" }),
    /** Waits until the agent has said what it offers. */
    ready: () => button("Change agent").waitFor(),
    async choose(name: string, option: string | RegExp) {
      await dropdown(name).click();
      await dropdown(name).getByRole("option", { name: option, exact: true }).click();
    },
    chosen: (name: string) => dropdown(name).locator(".selected-value").innerText(),
  };
}

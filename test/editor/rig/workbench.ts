// The Workbench, in its user's words.
import { writeFiles } from "../../support/repository";
import type { Editor } from "./editor";

/** Makes the next window on `root` open this comparison, as `forkpoint demo --open` does. */
export function showOnOpen(root: string, experimentId: string) {
  writeFiles(root, { ".git/forkpoint/show": experimentId });
}

export function workbenchOf({ panel, page }: Editor) {
  const button = (name: string | RegExp) => panel.getByRole("button", { name, exact: true });
  const card = (role: string) =>
    panel.locator(".cards").getByRole("group", { name: role, exact: true });
  const list = panel.locator(".virtual-list");
  const diff = page.locator(".monaco-diff-editor:visible");
  return {
    button,
    card,
    list,
    show: (view: "Summary" | "Trace" | "Evidence") =>
      panel.getByRole("tab", { name: view }).click(),
    section: (name: string) => panel.getByRole("region", { name, exact: true }),
    trial: (role: string, trial: number) =>
      card(role).getByRole("radio", { name: `Trial ${trial}:` }),
    lens: (name: "Calls" | "Resources") => panel.getByRole("radio", { name }).click(),
    progress: panel.locator(".progress"),
    comparability: panel.locator(".comparability"),
    filter: panel.getByRole("textbox", { name: "Filter" }),
    diffOnly: panel.getByRole("checkbox", { name: "Diff only" }),
    callRows: list.locator('.pair-row[data-type="call"]'),
    selectedRow: list.getByRole("option", { selected: true }),
    /** One run's half of the first row whose call on that side holds `text`. */
    call: (side: "left" | "right", text: string | RegExp) =>
      list.locator(`[data-type="call"] > [data-side="${side}"]`, { hasText: text }).first(),
    /** A row of Evidence, or one trial's cell of it. */
    fact: (label: string) =>
      panel.locator(".pair-facts > tbody > tr", {
        has: panel.getByRole("rowheader", { name: label, exact: true }),
      }),
    diff,
    /** The text of both sides of the diff that is open, with plain spaces. */
    diffText: async () =>
      (await diff.locator(".view-lines").allInnerTexts()).join("\n").replaceAll("\u00a0", " "),
    /** Closes the editors beside the Workbench. */
    async closeBeside() {
      const beside = page.locator(".editor-group-container").nth(1);
      while ((await beside.count()) > 0) await beside.locator(".tab.active .codicon-close").click();
    },
  };
}

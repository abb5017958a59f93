// Drives the editor as a user would, in the user's words.
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";
import type { Rig } from "./package";
import { createProfile, type ProfileOptions } from "./profile";
import { openWindow, VIEWPORT } from "./window";

export const THEMES = {
  dark: { label: "Dark Modern", kind: "vs-dark" },
  light: { label: "Light Modern", kind: "vs" },
  "contrast-dark": { label: "Dark High Contrast", kind: "hc-black" },
  "contrast-light": { label: "Light High Contrast", kind: "hc-light" },
};

/** What code-server logs by itself in a fresh profile with no network. */
const NOISE = /vsda|xterm\.js|DEP0040|mac address|ERR_NAME_NOT_RESOLVED|ERR_INTERNET_DISCONNECTED/;

export interface EditorOptions extends ProfileOptions {
  /** A folder or a .code-workspace file. Without one the window is empty. */
  folder?: string;
  /** Only for callers outside vitest. */
  rig?: Rig;
}

export type Editor = Awaited<ReturnType<typeof openEditor>>;

export async function openEditor(options: EditorOptions) {
  const rig = options.rig ?? (await import("vitest")).inject("rig");
  const profile = createProfile(rig, options);
  const { page, close } = await openWindow(rig, profile, options.folder);
  page.setDefaultTimeout(45_000);
  const errors: string[] = [];
  const record = (line: string) => NOISE.test(line) || errors.push(line);
  page.on("pageerror", (error) => record(error.stack ?? error.message));
  page.on("console", (message) => {
    if (message.type() === "error") record(`${message.text()} (${message.location().url})`);
  });
  const started = () => page.locator(".monaco-workbench .statusbar").waitFor();
  await started();

  const tester = { page, profile, errors, close, ...prompts(page), ...panels(page) };
  return {
    ...tester,
    ...sourceControl(page, options.folder !== undefined),
    tab: (name: string | RegExp) => page.locator(".tabs-container").getByRole("tab", { name }),
    screenshot: (name: string) => page.screenshot({ path: `test-results/${name}.png` }),
    async openFile(name: string) {
      await tester.command("Go to File...");
      await page.getByPlaceholder(/Search files by name/).fill(name);
      await tester.pick(name);
      await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },
    async reload() {
      const before = errors.length;
      await Promise.all([page.waitForEvent("load"), tester.command("Developer: Reload Window")]);
      // VS Code logs every write that its own shutdown cuts short.
      errors.length = before;
      await started();
    },
    async useTheme(theme: keyof typeof THEMES) {
      const { label, kind } = THEMES[theme];
      await tester.command("Preferences: Color Theme");
      await page.getByPlaceholder(/Color Theme/).fill(label);
      await tester.pick(label);
      await page.locator(`.monaco-workbench.${kind}`).waitFor();
    },
  };
}

function prompts(page: Page) {
  const input = page.locator(".quick-input-widget .quick-input-box input");
  const choice = (text: string | RegExp) =>
    page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  return {
    choice,
    /** Runs a command from the palette, which lacks it until the extensions have been scanned. */
    async command(label: string) {
      for (let tries = 1; ; tries++) {
        try {
          await page.keyboard.press("F1");
          await input.fill(`>${label}`, { timeout: 2000 });
          await choice(label).waitFor({ timeout: 2000 });
          const exact = page
            .locator(".quick-input-list .label-name")
            .getByText(label, { exact: true });
          const row = (await exact.count()) > 0 ? exact.first() : choice(label);
          return await row.click({ timeout: 2000 });
        } catch (error) {
          if (tries === 20) throw error;
          await page.keyboard.press("Escape");
        }
      }
    },
    /** Chooses from the open quick pick. */
    pick: (text: string | RegExp) => choice(text).click(),
    /** Answers the input box or file dialog whose title or prompt holds `question`. */
    async answer(question: string | RegExp, text: string) {
      await page.locator(".quick-input-widget", { hasText: question }).waitFor();
      // A file dialog overwrites what was typed until it has listed its first folder.
      for (let tries = 0; tries < 10; tries++) {
        await input.fill(text);
        await page.waitForTimeout(400);
        if ((await input.inputValue()) === text) break;
      }
      await input.press("Enter");
    },
    async contextMenu(target: Locator, action: string) {
      await target.click({ button: "right" });
      const menu = page.locator(".monaco-menu");
      // A menu ignores the mouse for a moment after it opens.
      await menu.getByRole("menuitem", { name: action, exact: true }).click({ delay: 200 });
    },
    notification: (text: string | RegExp) =>
      page.locator(".notifications-toasts .notification-list-item", { hasText: text }),
    dialog: page.locator(".monaco-dialog-box"),
    statusBar: page.locator(".statusbar"),
  };
}

function panels(page: Page) {
  const outer = page.locator("iframe.webview.ready:visible").first();
  /** The page of the first visible Builder, Workbench or suite. */
  const panel = outer.contentFrame().frameLocator("iframe#active-frame");
  return {
    panel,
    /** Sizes the window so that the panel itself has this size. Without one, restores the window. */
    async resizePanel(size?: { width: number; height: number }) {
      if (!size) return page.setViewportSize(VIEWPORT);
      if (await page.locator(".part.sidebar").isVisible()) {
        await page.locator(".activitybar .action-item.checked").click();
      }
      for (let tries = 0; tries < 10; tries++) {
        await page.waitForTimeout(300);
        const [box, { width, height }] = [await outer.boundingBox(), page.viewportSize()];
        const [wider, taller] = [size.width - box.width, size.height - box.height].map(Math.round);
        if (wider === 0 && taller === 0) return;
        await page.setViewportSize({ width: width + wider, height: height + taller });
      }
      throw new Error(`The panel never measured ${size.width}×${size.height}.`);
    },
    /** axe's serious and critical findings in the panel. */
    async violations() {
      const frame = await (await panel.locator("body").elementHandle()).ownerFrame();
      await frame.evaluate(axe.source);
      const { violations } = await frame.evaluate<axe.AxeResults>("axe.run({ preload: false })");
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
    },
  };
}

function sourceControl(page: Page, hasRepository: boolean) {
  const comparisons = page.locator(".pane", {
    has: page.getByRole("heading", { name: "Comparisons" }),
  });
  const row = (name: string | RegExp) => comparisons.getByRole("treeitem", { name });
  return {
    comparisons,
    /** A row of the Comparisons view. */
    row,
    /** Folds git's own views away, since a row that is scrolled out of sight does not exist. */
    async showComparisons() {
      await prompts(page).command("Source Control: Focus on Comparisons View");
      await comparisons.waitFor();
      if (hasRepository) await page.getByRole("heading", { name: "Graph" }).waitFor();
      const others = page.locator('.sidebar .pane-header[aria-expanded="true"]', {
        hasNotText: "Comparisons",
      });
      while ((await others.count()) > 0) await others.first().locator(".twisty-container").click();
    },
    rowAction: (name: string | RegExp, action: string) =>
      prompts(page).contextMenu(row(name).first(), action),
  };
}

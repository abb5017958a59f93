// A second extension in the same host, which shows the longest gap of the event loop they share.
import { companionOf } from "../editor/rig/companion";
import type { Editor } from "../editor/rig/editor";

export const STOPWATCH = companionOf(
  `const delay = require("node:perf_hooks").monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  let reads = 0;
  vscode.commands.registerCommand("Read Stopwatch", () => {
    vscode.window.setStatusBarMessage("stall " + ++reads + ": " + delay.max / 1e6 + " ms");
    delay.reset();
  });`,
  ["Read Stopwatch"],
);

/** Each call gives the longest stall since the one before, in milliseconds. */
export function stopwatchOf(editor: Editor) {
  let reads = 0;
  return async () => {
    await editor.command("Read Stopwatch");
    const text = await editor.statusBar.getByText(`stall ${++reads}: `).innerText();
    return Number(/([\d.]+) ms/.exec(text)[1]);
  };
}

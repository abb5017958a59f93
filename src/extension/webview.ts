// What every panel shares: a page under a strict content policy, the ready handshake, and messages
// that are checked on their way in and typed on their way out.
import { randomUUID } from "node:crypto";
import type { Static, TSchema } from "@sinclair/typebox";
import * as vscode from "vscode";
import { checked } from "../platform/documents";
import { distFile } from "../platform/installation";
import { READY } from "../protocol/ready";

export interface PageOptions<Incoming extends TSchema> {
  /** The bundle in dist/webview. It renders into `#root`. */
  script: "builder" | "workbench" | "suite";
  incoming: Incoming;
  /** The page has loaded, perhaps anew, and knows nothing yet. */
  onReady: () => unknown;
  onMessage: (message: Static<Incoming>) => unknown;
  /** Gets what the two above throw, and the refusal of a malformed message. */
  onError: (error: unknown) => void;
}

/** Pages stay alive while hidden, so that a diff opened over one costs it no state. */
export function createPanel(
  viewType: string,
  title: string,
  column = vscode.ViewColumn.Active,
): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(viewType, title, column, {
    retainContextWhenHidden: true,
  });
}

/** Shows a page in a new or restored panel. Returns the way to post to it. */
export function showPage<Incoming extends TSchema>(
  panel: vscode.WebviewPanel,
  { script, incoming, onReady, onMessage, onError }: PageOptions<Incoming>,
): (message: object) => void {
  const { webview } = panel;
  const folder = vscode.Uri.file(distFile("webview"));
  let listening = false;

  const receive = async (message: unknown) => {
    if (message !== READY) return await onMessage(checked(incoming, message, "The page's message"));
    listening = true;
    return await onReady();
  };
  const subscription = webview.onDidReceiveMessage((message) => receive(message).catch(onError));
  panel.onDidDispose(() => {
    listening = false;
    subscription.dispose();
  });

  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  const base = webview.asWebviewUri(vscode.Uri.joinPath(folder, script)).toString();
  webview.html = htmlOf(base, webview.cspSource);
  return (message) => {
    if (listening) void webview.postMessage(message);
  };
}

function htmlOf(base: string, source: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${source} 'nonce-${nonce}'`,
    `font-src ${source}`,
  ].join("; ");
  // The toolkit reads the csp-nonce property for the one style element that it adds.
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta property="csp-nonce" content="${nonce}" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <title>Forkpoint</title>
    <link rel="stylesheet" href="${base}.css" />
  </head>
  <body>
    <div id="root"></div>
    <script type="module" nonce="${nonce}" src="${base}.js"></script>
  </body>
</html>`;
}

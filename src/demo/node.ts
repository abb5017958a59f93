import which from "which";

/** How a shell starts Node. Where none is installed, the editor's own runtime can act as one. */
export async function nodeCommand(): Promise<string> {
  if (await which("node", { nothrow: true })) return "node";
  const asNode =
    process.platform === "win32" ? "set ELECTRON_RUN_AS_NODE=1&&" : "ELECTRON_RUN_AS_NODE=1";
  return `${asNode} "${process.execPath}"`;
}

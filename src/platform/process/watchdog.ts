// A process of its own that outlives its host. The system closes the pipe between them however the
// host ends, and the trees that were still running are then ended from here.
import { createInterface } from "node:readline";
import { endTree, type Tree } from "./tree";

let latest = "[]";

createInterface({ input: process.stdin })
  .on("line", (line) => {
    // A host that is killed in mid-write leaves a line cut short.
    if (line.endsWith("]")) latest = line;
  })
  .on("close", () => {
    const trees = JSON.parse(latest) as Tree[];
    void Promise.allSettled(trees.map(endTree));
  });

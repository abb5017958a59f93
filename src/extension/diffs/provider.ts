// The read-only files behind every diff. A URI says in its query where the bytes are kept, so an
// editor on one still works after a reload, and long after the trial's folder is gone.
import { readFile } from "node:fs/promises";
import { Type, type Static } from "@sinclair/typebox";
import * as vscode from "vscode";
import { countOf } from "../../evidence/phrases";
import { oneOf, tagged, Text } from "../../evidence/shapes";
import { digest } from "../../platform/digest";
import { checked } from "../../platform/documents";
import { ifPresent } from "../../platform/errors";
import { readFileAt } from "../../platform/git/trees";
import { EventLine } from "../../store/event-lines";
import { artifactPath } from "../../store/store";
import type { Context } from "../context";
import { textAt } from "./events";

const Source = Type.Union([
  /** The missing side of an added or deleted file. */
  tagged("nothing", {}),
  /** The file at the URI's own path. */
  tagged("commit", {
    root: Text,
    commit: Type.String({ pattern: "^[0-9a-f]{40,64}$" }),
    /** A line that describes the file, in place of its bytes. */
    described: Type.Optional(Type.Boolean()),
  }),
  tagged("artifact", { root: Text, artifact: Text }),
  tagged("body", { line: EventLine }),
  tagged("edit", { line: EventLine, index: Type.Integer(), side: oneOf("oldText", "newText") }),
]);
export type Source = Static<typeof Source>;

/** Two sides of one file must share their path, or VS Code shows them as a rename. */
export function uriOf(path: string, source: Source): vscode.Uri {
  return vscode.Uri.from({
    scheme: "forkpoint",
    path: `/${path.replace(/^\/+/, "")}`,
    query: JSON.stringify(source),
  });
}

export async function readDiffFile(context: Context, uri: vscode.Uri): Promise<Uint8Array> {
  // VS Code also looks for neighbours such as .editorconfig, with no query.
  const content = uri.query ? await contentOf(context, uri) : undefined;
  if (content === undefined) throw vscode.FileSystemError.FileNotFound(uri);
  return typeof content === "string" ? Buffer.from(content) : content;
}

async function contentOf(
  { projects }: Context,
  uri: vscode.Uri,
): Promise<Uint8Array | string | undefined> {
  const source = checked(Source, JSON.parse(uri.query), "The file's address");
  switch (source.type) {
    case "nothing":
      return "";
    case "commit": {
      const { repository } = await projects.at(source.root);
      const file = await readFileAt(repository, source.commit, uri.path.slice(1));
      if (!file || !source.described) return file?.content;
      return `Binary file of ${countOf(file.content.length, "byte")}, ${digest(file.content)}\n`;
    }
    case "artifact": {
      const { store } = await projects.at(source.root);
      return ifPresent(readFile(artifactPath(store, source.artifact)));
    }
    case "body":
      return textAt({ line: source.line });
    case "edit":
      return textAt({ line: source.line, edit: source });
  }
}

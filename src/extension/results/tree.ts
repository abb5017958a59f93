// The Comparisons view in Source Control. It reads only the rows that it shows, and while it is
// visible it looks at their logs again, so it also follows the CLI and other windows.
import pLimit from "p-limit";
import * as vscode from "vscode";
import type { Comparison } from "../../evidence/comparison";
import { messageOf } from "../../platform/errors";
import type { Project } from "../../runner/project";
import { comparisonReader, listComparisons } from "../../store/comparisons";
import type { Context } from "../context";
import { childrenWithin, itemWithin, olderItem, repositoryItem, unreadableItem } from "./items";
import type { Item } from "./items";
import type { ComparisonNode, Node } from "./nodes";

const FIRST_PAGE = 10;
const NEXT_PAGE = 50;
const POLL_MS = 1000;

interface Row {
  node: ComparisonNode;
  read: () => Promise<Comparison>;
  /** The comparison, or why it cannot be read. */
  state: Comparison | string;
}

/** What is shown of one repository. */
interface Shelf {
  length: number;
  older: number;
  rows: Map<string, Row>;
}

export class ComparisonTree implements vscode.Disposable {
  private readonly shelves = new Map<string, Shelf>();
  private readonly subscriptions: vscode.Disposable;
  /** A log's reader must not be called twice at once, so all reading queues here. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly context: Context,
    view: vscode.TreeView<Node>,
    private readonly changed: vscode.EventEmitter<Node | undefined>,
  ) {
    const timer = setInterval(() => {
      if (!view.visible || this.inTurn.activeCount > 0) return;
      this.poll().catch((error: unknown) => context.log.warn(messageOf(error)));
    }, POLL_MS);
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      context.comparisonsChanged.event(() => this.refresh()),
      context.runs.onDidChange(() => this.refresh()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.refresh()),
    );
  }

  async childrenOf(node?: Node): Promise<Node[]> {
    if (!node) return this.roots();
    if (node.kind === "older") return [];
    if (node.kind === "repository") return this.nodesOf(node.root);
    const state = this.stateOf(node);
    return typeof state === "string" ? [] : childrenWithin(state, node);
  }

  itemOf(node: Node): Item {
    if (node.kind === "older") return olderItem(node);
    if (node.kind === "repository") return repositoryItem(node.root);
    const state = this.stateOf(node);
    if (typeof state === "string") return unreadableItem(node, state);
    return itemWithin(state, node, this.context.runs.isRunning(node.experimentId));
  }

  showOlder(root: string): void {
    this.shelfOf(root).length += NEXT_PAGE;
    this.refresh();
  }

  refresh(): void {
    this.changed.fire(undefined);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async roots(): Promise<Node[]> {
    const projects = await this.context.projects.all();
    await Promise.all(projects.map((project) => this.inTurn(() => this.update(project))));
    const roots = projects.map(({ repository }) => repository.root);
    const filled = roots.filter((root) => this.shelfOf(root).rows.size > 0);
    if (filled.length > 1) return filled.map((root) => ({ kind: "repository", root }));
    return filled.flatMap((root) => this.nodesOf(root));
  }

  private async poll(): Promise<void> {
    for (const root of this.shelves.keys()) {
      const project = await this.context.projects.at(root);
      for (const node of await this.inTurn(() => this.update(project))) this.changed.fire(node);
    }
  }

  /** Returns the nodes that changed, with undefined for the list itself. */
  private async update({ repository: { root }, store }: Project): Promise<(Node | undefined)[]> {
    const shelf = this.shelfOf(root);
    const ids = await listComparisons(store);
    const shown = await Promise.all(
      ids.slice(0, shelf.length).map(async (experimentId) => {
        const earlier = shelf.rows.get(experimentId);
        const node = earlier?.node ?? { kind: "comparison", root, experimentId };
        const read = earlier?.read ?? comparisonReader(store, experimentId);
        return { node, read, state: await read().catch(messageOf), earlier };
      }),
    );
    const older = ids.length - shown.length;
    const isSameList =
      older === shelf.older &&
      shown.length === shelf.rows.size &&
      shown.every(({ earlier }) => earlier);
    shelf.older = older;
    shelf.rows = new Map(
      shown.map(({ node, read, state }) => [node.experimentId, { node, read, state }]),
    );
    if (!isSameList) return [undefined];
    return shown.filter(({ state, earlier }) => state !== earlier?.state).map(({ node }) => node);
  }

  private nodesOf(root: string): Node[] {
    const { rows, older } = this.shelfOf(root);
    const nodes = [...rows.values()].map(({ node }) => node);
    return older > 0 ? [...nodes, { kind: "older", root, count: older }] : nodes;
  }

  private stateOf({ root, experimentId }: ComparisonNode): Comparison | string {
    return this.shelfOf(root).rows.get(experimentId)?.state ?? "It was deleted.";
  }

  private shelfOf(root: string): Shelf {
    const shelf = this.shelves.get(root) ?? { length: FIRST_PAGE, older: 0, rows: new Map() };
    this.shelves.set(root, shelf);
    return shelf;
  }
}

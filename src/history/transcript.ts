// What a format's reader writes to. It turns what was said and called into trace events, and keeps
// the few facts that tell where and how each turn began.
import { LIMITS } from "../evidence/limits";
import { callFactsOf, type RawCall, type Roots } from "../trace/canonical";
import type { CallFacts, TraceEvent } from "../trace/events";
import { excerpt } from "../trace/fields";
import { placeOf, portableText } from "../trace/roots";

/** Ways in which a turn was more than its request and its calls. */
export type Mark = "attachments" | "command" | "compacted" | "rewound" | "subagents";

export interface Setting {
  cwd?: string;
  branch?: string;
  model?: string;
}

export interface Turn extends Setting {
  /** Absent for calls that no recorded request came before. */
  request?: string;
  at?: number;
  /** The commit, and the tree of the working files, that the session says the turn began at. */
  commit?: string;
  tree?: string;
  marks: Set<Mark>;
}

export interface Result {
  content: string;
  isError: boolean;
  exitCode?: number;
}

type Channel = Extract<TraceEvent, { type: "agent-message" }>["channel"];

/** How many calls are searched for a known folder, in a session that does not name its own. */
const CALLS_TO_SEARCH = 100;

export class Transcript {
  readonly turns: Turn[] = [];
  /** The first of each that the session names. */
  readonly opening: Setting & { at?: number; isSubagent?: boolean } = {};
  /** The time of the record that is being read. */
  at?: number;

  private events: TraceEvent[] = [];
  private turn: Turn = { marks: new Set() };
  private hasActed = false;
  private proposed?: { text: string; at?: number; marks: Mark[] };
  private lastChannel?: Channel;
  private roots: Roots = {};
  private readonly setting: Setting = {};
  /** By the recorded id. Some providers use an id again, and each use needs one of its own. */
  private readonly calls = new Map<string, { id: string; uses: number; isOpen: boolean }>();

  /** `worktrees` are folders that a session may have run in or below, the innermost first. */
  constructor(private readonly worktrees: readonly string[] = []) {
    this.turns.push(this.turn);
  }

  /** The events since the last call. */
  take(): TraceEvent[] {
    return this.events.splice(0);
  }

  /** Something that the person typed, which opens a turn. Empty text opens none. */
  request(text: string, marks: Mark[] = []): void {
    if (text === "") return;
    this.proposed = undefined;
    if (this.turn.request !== undefined) this.turns.push((this.turn = { marks: new Set() }));
    Object.assign(this.turn, this.setting, { request: excerpt(text, Infinity), at: this.at });
    for (const mark of marks) this.mark(mark);
    this.hasActed = false;
    this.push({ type: "user-message", at: this.at, text: this.turn.request ?? text });
  }

  /** Text that counts as a request only if the agent acts on it. Empty text takes it back. */
  propose(text: string, marks: Mark[] = []): void {
    this.proposed = { text, at: this.at, marks };
  }

  /** A whole message. */
  say(text: string | undefined, channel: Channel = "text"): void {
    if (!text?.trim()) return;
    if (channel !== "notice") this.act();
    this.stream(this.lastChannel === channel ? `\n\n${text}` : text, channel);
  }

  /** A piece of a message. */
  stream(text: string, channel: Channel): void {
    this.push({ type: "agent-message", at: this.at, text, channel });
  }

  /** `canonical` stands in for the facts that would be derived from `call`. */
  call(recordedId: string, call: RawCall, canonical?: CallFacts): void {
    this.act();
    const uses = (this.calls.get(recordedId)?.uses ?? 0) + 1;
    const id = uses > 1 || !recordedId ? `${recordedId}#${uses}` : recordedId;
    this.calls.set(recordedId, { id, uses, isOpen: true });
    this.lookForRoot(call);
    const facts = canonical ?? callFactsOf(call, this.roots);
    if (facts.operation === "delegate") this.mark("subagents");
    this.push({ type: "tool-call-started", at: this.at, toolCallId: id, ...facts });
  }

  /** Replaces the facts of a call that has no result yet. */
  revise(recordedId: string, call: RawCall): void {
    const known = this.calls.get(recordedId);
    if (!known?.isOpen) return;
    this.lookForRoot(call);
    this.push({
      type: "tool-call-updated",
      toolCallId: known.id,
      ...callFactsOf(call, this.roots),
    });
  }

  /** Only a call's first result counts, since several formats repeat it. */
  result(recordedId: string, { content, isError, exitCode }: Result): void {
    const known = this.calls.get(recordedId);
    if (!known?.isOpen) return;
    known.isOpen = false;
    this.push({
      type: "tool-call-result",
      at: this.at,
      toolCallId: known.id,
      content: content.length > LIMITS.outputBytes ? excerpt(content, LIMITS.outputBytes) : content,
      isError: isError || Boolean(exitCode),
      exitCode,
    });
  }

  stateOf(recordedId: string): "unknown" | "open" | "ended" {
    const known = this.calls.get(recordedId);
    return known ? (known.isOpen ? "open" : "ended") : "unknown";
  }

  /** An event that is canonical already. */
  push(event: TraceEvent): void {
    this.lastChannel = event.type === "agent-message" ? event.channel : undefined;
    this.opening.at ??= event.at;
    this.events.push(event);
  }

  mark(mark: Mark): void {
    this.turn.marks.add(mark);
  }

  compacted(): void {
    this.mark("compacted");
    this.say("The conversation was compacted.", "notice");
  }

  /** Where the working files stood. It counts only before the turn's first call or answer. */
  began(start: Pick<Turn, "commit" | "tree">): void {
    if (this.hasActed) return;
    this.turn.commit ??= start.commit;
    this.turn.tree ??= start.tree;
  }

  describe({ cwd, branch, model }: Setting): void {
    if (cwd && cwd !== this.setting.cwd) this.enter(cwd);
    if (cwd) this.note("cwd", cwd);
    if (branch) this.note("branch", branch);
    if (model) this.note("model", model);
  }

  private note(key: keyof Setting, value: string): void {
    if (value === this.setting[key] && this.turn[key]) return;
    this.setting[key] = value;
    this.opening[key] ??= value;
    if (!this.hasActed || !this.turn[key]) this.turn[key] = value;
  }

  private enter(cwd: string): void {
    const holdsIt = (root?: string) => root !== undefined && !placeOf(cwd, { root }).outside;
    const root = [...this.worktrees, this.roots.root].find(holdsIt) ?? cwd;
    this.roots = root === cwd ? { root } : { root, cwd };
  }

  private lookForRoot({ input }: RawCall): void {
    if (this.roots.root || this.worktrees.length === 0 || this.calls.size > CALLS_TO_SEARCH) return;
    const text = JSON.stringify(input ?? "");
    this.describe({ cwd: this.worktrees.find((root) => portableText(text, { root }) !== text) });
  }

  private act(): void {
    if (this.proposed) {
      const [{ text, at, marks }, now] = [this.proposed, this.at];
      this.at = at;
      this.request(text, marks);
      this.at = now;
    }
    this.hasActed = true;
  }
}

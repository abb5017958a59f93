// The ways in which an agent may differ from what ACP alone says. Every one of them is optional.
import type { ContentChunk, SessionUpdate } from "@agentclientprotocol/sdk";
import type { PermissionPolicy } from "../../evidence/permissions";
import type { MergedCall, ToolUse } from "../tool-use";
import type { PromptAnswer, Usage } from "../responses";
import type { ToolPolicy } from "../session";

export interface Quirks {
  /** Matches the name that the agent reports. */
  name?: RegExp;
  /** The modes that give each policy, best first. */
  modes?: Record<PermissionPolicy, string[]>;
  /** How the policies that ask fall short of their word, as a clause that follows its name. */
  askingCaveat?: string;
  /** Variables that must be set before it starts. */
  environment?: (policy: PermissionPolicy, env: NodeJS.ProcessEnv) => Record<string, string>;
  /** Arguments that make it show the model only these tools. */
  toolArguments?: (policy: ToolPolicy) => string[];
  /** The command that signs in, from the one that starts it. */
  signInCommand?: (argv: string[]) => string[];
  /** What does instead of signing in. */
  keyVariable?: string;
  instructions?: {
    /** Names of files, and of folders with a closing slash. */
    reads: string[];
    /** Read only where the first of `reads` is missing. */
    fallback?: string;
  };
  /** It reads any model back, also one that is not on its list. */
  takesUnlistedModels?: boolean;
  /** Its other options, or their values, change with the model. */
  optionsFollowModel?: boolean;
  /** A model that only chooses among the others, so usage is reported under their names. */
  routerModel?: string;
  /** Fills in or corrects what the protocol's own fields say of a call. */
  repairCall?: (use: ToolUse, call: MergedCall) => Partial<ToolUse>;
  /** Whether this text is the program's and not the model's. */
  isNotice?: (text: string, chunk: ContentChunk) => boolean;
  /** What an update says of a provider's failure that the prompt's answer will not. */
  troubleIn?: (update: SessionUpdate) => Trouble | undefined;
  /** Its count of input tokens includes those that were cached. */
  inputIncludesCache?: boolean;
  /** The whole turn's usage, or undefined where only a part is known. */
  usageOf?: (answer: PromptAnswer, turn: TurnShape) => Usage | undefined;
  /** Whether the agent's program made this change by itself. */
  isByproduct?: (path: string, before?: Uint8Array, after?: Uint8Array) => boolean;
}

export interface Trouble {
  /** Otherwise the agent is trying again. */
  isFinal: boolean;
  text?: string;
}

export interface TurnShape {
  calls: number;
  /** A call handed work to a subagent. */
  delegated: boolean;
}

/** `argv` without the argument that selects ACP mode. */
export function withoutAcp(argv: string[]): string[] {
  return argv.filter((argument) => !/^(--(experimental-)?)?acp$/.test(argument));
}

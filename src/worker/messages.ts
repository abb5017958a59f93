// Both ends of this channel come from one build, so its messages need types but no validation.
import type { Answer } from "../runner/control";
import type { JobName } from "./jobs";

export type ToWorker =
  | { type: "start"; id: number; name: JobName; input: unknown }
  | { type: "answer"; id: number; answer: Answer }
  | { type: "cancel"; id: number }
  | { type: "close" };

export type FromWorker = { id: number } & (
  | { type: "progress"; text: string }
  | { type: "done"; output: unknown }
  | { type: "failed"; name: string; message: string; isInputError: boolean }
);

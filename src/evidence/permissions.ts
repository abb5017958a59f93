import { Type, type Static } from "@sinclair/typebox";
import { ToolKind } from "../trace/events";
import { oneOf } from "./shapes";

export const PermissionPolicy = oneOf("ask", "edits", "all");
export type PermissionPolicy = Static<typeof PermissionPolicy>;

export const PermissionOption = Type.Object({
  optionId: Type.String(),
  name: Type.String(),
  kind: oneOf("allow_once", "allow_always", "reject_once", "reject_always"),
});
export type PermissionOption = Static<typeof PermissionOption>;

export const PermissionRequest = Type.Object({
  /** Unique within its trial. */
  requestId: Type.String(),
  /** Equal for identical requests, whichever trial made them. */
  key: Type.String(),
  kind: ToolKind,
  title: Type.String(),
  /** The whole command, or the paths, that the answer is about. */
  subject: Type.Optional(Type.String()),
  options: Type.Array(PermissionOption),
});
export type PermissionRequest = Static<typeof PermissionRequest>;

export const PermissionDecision = Type.Object({
  /** Absent when the request was left unanswered. */
  optionId: Type.Optional(Type.String()),
  /** `repeat` is a person's answer to an identical request. */
  by: oneOf("policy", "person", "repeat", "nobody"),
});
export type PermissionDecision = Static<typeof PermissionDecision>;

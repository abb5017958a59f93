import type { ComponentChildren } from "preact";
import { Icon } from "./icon";

const KINDS = {
  info: { name: "info", tone: "info", label: "Note" },
  warning: { name: "warning", tone: "warning", label: "Warning" },
  error: { name: "error", tone: "bad", label: "Error" },
} as const;

interface NoticeProps {
  kind: keyof typeof KINDS;
  children: ComponentChildren;
}

/** A sentence that the reader should not miss. */
export function Notice({ kind, children }: NoticeProps) {
  return (
    <div class="notice" role={kind === "error" ? "alert" : undefined}>
      <Icon {...KINDS[kind]} />
      <div>{children}</div>
    </div>
  );
}

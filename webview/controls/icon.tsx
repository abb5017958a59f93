import "@vscode/codicons/dist/codicon.css";
import type { Tone } from "../../src/protocol/looks";

interface IconProps {
  /** A codicon's name. `loading` spins. */
  name: string;
  tone?: Tone;
  /** Needed wherever no text beside the icon says the same. */
  label?: string;
}

export function Icon({ name, tone, label }: IconProps) {
  const spin = name === "loading" ? " codicon-modifier-spin" : "";
  const look = { class: `codicon codicon-${name}${spin}`, "data-tone": tone };
  if (!label) return <span {...look} aria-hidden="true" />;
  return <span {...look} role="img" aria-label={label} title={label} />;
}

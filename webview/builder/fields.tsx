// The small parts that the Builder's rows share.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import prettyMs from "pretty-ms";
import { Dropdown, TextArea } from "../controls";

export function Row({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="row" role="group" aria-label={label}>
      <div class="row-label">{label}</div>
      <div class="row-body">{children}</div>
    </div>
  );
}

export function Hint({ children }: { children: ComponentChildren }) {
  return <p class="hint muted">{children}</p>;
}

interface ChooserProps {
  label: string;
  value: string;
  /** Labels by value. A value that is missing here is listed under `unlisted`. */
  choices: [value: string, label: string][];
  unlisted?: string;
  /** Entries that ask for the value elsewhere, by label. */
  pickers?: Record<string, () => Promise<string | undefined>>;
  onChange: (value: string) => void;
}

/** A dropdown that always shows its value, and whose last entries may open a picker. */
export function Chooser({ label, value, choices, unlisted, pickers = {}, onChange }: ChooserProps) {
  // A dismissed picker changes nothing, so only a new element goes back to the value.
  const [generation, setGeneration] = useState(0);
  const isListed = choices.some(([listed]) => listed === value);
  const listed = isListed ? choices : [...choices, [value, unlisted ?? value] as const];
  const labels = [...listed.map(([, text]) => text), ...Object.keys(pickers)];
  const choose = async (index: number) => {
    const picker = Object.values(pickers)[index - listed.length];
    const chosen = picker ? await picker() : listed[index]?.[0];
    if (picker) setGeneration((count) => count + 1);
    if (chosen !== undefined) onChange(chosen);
  };
  return (
    <Dropdown
      key={generation}
      label={label}
      value={listed.findIndex(([each]) => each === value)}
      choices={labels.map((text, index) => ({ value: index, label: text }))}
      onChange={(index) => void choose(index)}
    />
  );
}

interface NumberProps {
  label: string;
  value: number;
  usual: number[];
  words?: (value: number) => string;
  onChange: (value: number) => void;
}

export function NumberChooser({ label, value, usual, words = String, onChange }: NumberProps) {
  const values = [...new Set([...usual, value])].sort((a, b) => a - b);
  const choices = values.map((each) => ({ value: each, label: words(each) }));
  return <Dropdown label={label} value={value} choices={choices} onChange={onChange} />;
}

export function TimeLimit(props: Omit<NumberProps, "usual" | "words">) {
  const usual = [1, 2, 5, 10, 15, 30, 60, 120, 240].map((minutes) => minutes * 60);
  const words = (seconds: number) => prettyMs(seconds * 1000, { verbose: true });
  return <NumberChooser {...props} usual={usual} words={words} />;
}

interface LinesProps {
  label: string;
  value?: string[];
  placeholder: string;
  onChange: (lines: string[]) => void;
  children?: ComponentChildren;
}

/** One path or glob a line. */
export function LinesRow({ label, value = [], placeholder, onChange, children }: LinesProps) {
  return (
    <Row label={label}>
      <TextArea
        label={label}
        monospace
        rows={Math.max(1, value.length)}
        placeholder={placeholder}
        value={value.join("\n")}
        onChange={(text) => onChange(text.split("\n"))}
      />
      {children}
    </Row>
  );
}

import { Icon } from "./icon";
import "./toolkit";

interface FieldProps<Value> {
  /** The accessible name. Only a checkbox shows it. */
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  disabled?: boolean;
}

interface TextProps extends FieldProps<string> {
  placeholder?: string;
  /** For commands and paths. */
  monospace?: boolean;
}

export function TextField(props: TextProps & { icon?: string }) {
  return (
    <vscode-text-field
      {...textAttributes(props)}
      onInput={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.label}
      {props.icon && (
        <span slot="start">
          <Icon name={props.icon} />
        </span>
      )}
    </vscode-text-field>
  );
}

export function TextArea(props: TextProps & { rows?: number }) {
  return (
    <vscode-text-area
      {...textAttributes(props)}
      rows={props.rows ?? 3}
      resize="vertical"
      onInput={(event) => props.onChange(event.currentTarget.value)}
    >
      {props.label}
    </vscode-text-area>
  );
}

function textAttributes({ value, placeholder, disabled = false, monospace }: TextProps) {
  return { value, placeholder, disabled, "data-monospace": monospace ? "" : undefined };
}

export function Checkbox({ label, value, onChange, disabled = false }: FieldProps<boolean>) {
  return (
    <vscode-checkbox
      // The element copies its text into its name only once.
      key={label}
      checked={value}
      disabled={disabled}
      // It also reports a change that came from its own props.
      onChange={({ currentTarget: { checked } }) => {
        if (checked !== value) onChange(checked);
      }}
    >
      {label}
    </vscode-checkbox>
  );
}

interface DropdownProps<Value> extends FieldProps<Value> {
  choices: readonly { value: Value; label: string }[];
}

export function Dropdown<Value extends string | number>(props: DropdownProps<Value>) {
  const { label, value, choices, onChange, disabled = false } = props;
  return (
    <vscode-dropdown
      // Changing the options and the value of one element together would select its first option.
      key={JSON.stringify(choices)}
      aria-label={label}
      value={String(value)}
      disabled={disabled}
      onChange={({ currentTarget }) => {
        const choice = choices.find((each) => String(each.value) === currentTarget.value);
        if (choice && choice.value !== value) onChange(choice.value);
      }}
    >
      {choices.map((choice) => (
        <vscode-option key={choice.value} value={String(choice.value)}>
          {choice.label}
        </vscode-option>
      ))}
    </vscode-dropdown>
  );
}

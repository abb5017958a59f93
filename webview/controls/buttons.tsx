import type { ComponentChildren } from "preact";
import { Icon } from "./icon";
import "./toolkit";

interface ButtonProps {
  onClick: () => void;
  children: ComponentChildren;
  icon?: string;
  /** The tooltip. */
  title?: string;
  disabled?: boolean;
}

export function Button(props: ButtonProps & { secondary?: boolean }) {
  const { onClick, children, icon, title, disabled, secondary } = props;
  return (
    <vscode-button
      appearance={secondary ? "secondary" : "primary"}
      title={title}
      disabled={disabled ?? false}
      // The element passes on clicks even while it is disabled.
      onClick={disabled ? undefined : onClick}
    >
      {icon && (
        <span slot="start">
          <Icon name={icon} />
        </span>
      )}
      {children}
    </vscode-button>
  );
}

/** A minor action, which looks like a link. */
export function LinkButton({ onClick, children, icon, title, disabled }: ButtonProps) {
  return (
    <button type="button" class="link-button" title={title} disabled={disabled} onClick={onClick}>
      {icon && <Icon name={icon} />}
      <span>{children}</span>
    </button>
  );
}

interface IconButtonProps {
  icon: string;
  label: string;
  onClick: () => void;
  disabled?: boolean;
  /** Makes it a toggle. */
  pressed?: boolean;
}

export function IconButton({ icon, label, onClick, disabled, pressed }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      aria-pressed={pressed}
      title={label}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

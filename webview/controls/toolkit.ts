// Registers the toolkit's elements and declares them for JSX. The toolkit is archived upstream, so
// the rest of the webview knows only the components of this folder.
import {
  provideVSCodeDesignSystem,
  vsCodeButton,
  vsCodeCheckbox,
  vsCodeDropdown,
  vsCodeOption,
  vsCodeTextArea,
  vsCodeTextField,
  type Checkbox,
  type Dropdown,
  type TextArea,
  type TextField,
} from "@vscode/webview-ui-toolkit";
import type { HTMLAttributes } from "preact";
import "./controls.css";

provideVSCodeDesignSystem().register(
  vsCodeButton(),
  vsCodeCheckbox(),
  vsCodeDropdown(),
  vsCodeOption(),
  vsCodeTextArea(),
  vsCodeTextField(),
);

type Tag<Element extends HTMLElement, Props> = HTMLAttributes<Element> &
  Partial<Props & { disabled: boolean }>;

interface Typed {
  value: string;
  placeholder: string;
}

declare module "preact" {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- JSX tags are declared only this way
  namespace JSX {
    interface IntrinsicElements {
      "vscode-button": Tag<HTMLElement, { appearance: "primary" | "secondary" | "icon" }>;
      "vscode-checkbox": Tag<Checkbox, { checked: boolean }>;
      "vscode-dropdown": Tag<Dropdown, { value: string }>;
      "vscode-option": Tag<HTMLElement, { value: string }>;
      "vscode-text-area": Tag<TextArea, Typed & { rows: number; resize: "vertical" }>;
      "vscode-text-field": Tag<TextField, Typed>;
    }
  }
}

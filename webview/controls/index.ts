import "../base.css";

export { Button, IconButton, LinkButton } from "./buttons";
export { Checkbox, Dropdown, TextArea, TextField } from "./fields";
export { Icon } from "./icon";
export { Notice } from "./notice";
export { Segments, Tabs } from "./tabs";

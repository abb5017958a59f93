import { render } from "preact";
import { Builder } from "./builder";
import "./builder.css";
import "./history.css";
import "./variants.css";

const root = document.getElementById("root");
if (root) render(<Builder />, root);

import { render } from "preact";
import { useState } from "preact/hooks";
import type { ToSuitePage } from "../../src/protocol/suite";
import { saveState, useMessages } from "./host";
import { Mined } from "./mined";
import { Run } from "./run";
import "./suite.css";

function SuitePage() {
  const [view, setView] = useState<ToSuitePage>();
  useMessages((message) => {
    if (message.type === "run") saveState(message.target);
    setView(message);
  });
  return view && <main>{view.type === "run" ? <Run {...view} /> : <Mined {...view} />}</main>;
}

render(<SuitePage />, document.getElementById("root") ?? document.body);

import type { FromWorkbench, ToWorkbench } from "../../src/protocol/workbench";
import { connect } from "../bridge";
import type { View } from "./view";

export const host = connect<ToWorkbench, FromWorkbench, { tabId: string; view: View }>();

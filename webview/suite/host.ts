import type { FromSuitePage, SuiteTarget, ToSuitePage } from "../../src/protocol/suite";
import { connect } from "../bridge";

export const { post, useMessages, saveState } = connect<ToSuitePage, FromSuitePage, SuiteTarget>();

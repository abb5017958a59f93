// GitHub Copilot CLI.
import { withoutAcp, type Quirks } from "./quirks";

export const copilot: Quirks = {
  name: /^copilot$/i,
  signInCommand: (argv) => [...withoutAcp(argv), "login"],
};

/** The files of an extension that runs `activate` at start-up, with `vscode` in its scope. */
export function companionOf(activate: string, commands: string[] = []) {
  const manifest = {
    name: "companion",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.110.0" },
    main: "main.js",
    activationEvents: ["*"],
    contributes: { commands: commands.map((title) => ({ command: title, title })) },
  };
  return {
    "package.json": JSON.stringify(manifest),
    "main.js": `const vscode = require("vscode");\nexports.activate = async () => {${activate}};`,
  };
}

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

const PURE = ["evidence", "trace", "protocol"];

/** What each folder of src may import besides itself. docs/architecture.md gives the reasons. */
const LAYERS = {
  trace: [],
  evidence: ["trace"],
  protocol: ["evidence", "trace"],
  platform: ["evidence"],
  checkpoint: ["evidence", "platform"],
  harness: ["evidence", "platform", "checkpoint"],
  agent: ["evidence", "trace", "platform"],
  grading: ["evidence", "platform"],
  store: ["evidence", "trace", "platform"],
  history: ["evidence", "trace", "platform", "checkpoint", "store"],
};
LAYERS.runner = [...Object.keys(LAYERS)].filter((folder) => folder !== "protocol");
for (const folder of ["demo", "suite"]) LAYERS[folder] = [...LAYERS.runner, "runner"];
LAYERS.share = [...LAYERS.suite, "suite"];
LAYERS.cli = [...LAYERS.share, "share", "demo"];
LAYERS.worker = [...LAYERS.cli];
LAYERS.extension = [...LAYERS.cli, "worker", "protocol"];

const outside = (allowed) => ({
  regex: `^(\\.\\./)+(src/)?(${Object.keys(LAYERS)
    .filter((folder) => !allowed.includes(folder))
    .join("|")})/`,
  message: "This folder may not know that one. See docs/architecture.md.",
});
const only = (regex, owner) => ({ regex, message: `Only ${owner} may import this.` });

const VSCODE = only("^vscode$", "src/extension");
const SPAWNING = only("^(node:child_process|cross-spawn|simple-git)$", "src/platform");
const ACP = only("^@agentclientprotocol/", "src/agent and src/demo");
const TOOLKIT = only("^@vscode/webview-ui-toolkit", "webview/controls");
const NODE = { regex: "^node:", message: "Pure code also runs in the webview." };

const restrict = (files, patterns) => ({
  files: [files],
  rules: { "no-restricted-imports": ["error", { patterns: patterns.filter(Boolean) }] },
});

export default defineConfig(
  { ignores: ["dist", ".vscode-test", "test-results", "test/**/fixtures", "**/node_modules"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ["test/**"],
    extends: [ts.configs.recommended],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ["src/**/*.ts", "webview/**/*.{ts,tsx}"],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  Object.entries(LAYERS).map(([folder, allowed]) =>
    restrict(`src/${folder}/**`, [
      outside([folder, ...allowed]),
      folder !== "extension" && VSCODE,
      folder !== "platform" && SPAWNING,
      !["agent", "demo"].includes(folder) && ACP,
      PURE.includes(folder) && NODE,
    ]),
  ),
  restrict("webview/**", [outside(PURE), NODE, VSCODE, ACP, TOOLKIT]),
  restrict("webview/controls/**", [outside(PURE), NODE, VSCODE, ACP]),
);

// For each real agent: how to point it at the scripted model, and how that model calls its tools.
import type { ToolCall } from "./model/exchange";

interface Tools {
  read(path: string): ToolCall;
  search(pattern: string): ToolCall;
  run(command: string): ToolCall;
  replace(path: string, line: string, by: string): ToolCall;
}

export interface Startable {
  /** Its preset. */
  id: string;
  keyVariable?: string;
  /** Retries, updates and telemetry are off. Files are relative to its home. */
  configure(url: string): { env: Record<string, string>; files?: Record<string, string> };
  /** Two models: the value that selects each, and the name that the provider then sees. */
  models?: [value: string, served: string][];
}

export interface RealAgent extends Required<Startable> {
  instructionFile: string;
  tools: Tools;
}

const claude: RealAgent = {
  id: "claude",
  instructionFile: "CLAUDE.md",
  models: [
    ["sonnet", "claude-sonnet-5-5"],
    ["haiku", "claude-haiku-5-5"],
  ],
  keyVariable: "ANTHROPIC_API_KEY",
  configure: (url) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_MAX_RETRIES: "0",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  tools: {
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    search: (pattern) => claude.tools.run(`grep -rn ${pattern} .`),
    run: (command) => ({ name: "Bash", input: { command } }),
    replace: (file_path, old_string, new_string) => ({
      name: "Edit",
      input: { file_path, old_string, new_string },
    }),
  },
};

/** Codex's models have one tool, which takes JavaScript that calls the others. */
const codexCall = (tool: string, argument: unknown): ToolCall => ({
  name: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(argument)}));`,
});

const codex: RealAgent = {
  id: "codex",
  instructionFile: "AGENTS.md",
  models: [
    ["gpt-6.2-sol", "gpt-6.2-sol"],
    ["gpt-6.1-terra", "gpt-6.1-terra"],
  ],
  keyVariable: "OPENAI_API_KEY",
  configure: (url) => ({
    env: {},
    files: {
      ".codex/config.toml": [
        'model_provider = "scripted"',
        `chatgpt_base_url = "${url}/unused/"`,
        'cli_auth_credentials_store = "file"',
        "check_for_update_on_startup = false",
        'web_search = "disabled"',
        "analytics.enabled = false",
        'otel.metrics_exporter = "none"',
        "features = { apps = false, plugins = false, remote_plugin = false }",
        "[model_providers.scripted]",
        'name = "Scripted"',
        `base_url = "${url}/v1"`,
        'env_key = "OPENAI_API_KEY"',
        "request_max_retries = 0",
        "stream_max_retries = 0",
      ].join("\n"),
    },
  }),
  tools: {
    read: (path) => codex.tools.run(`cat ${path}`),
    search: (pattern) => codex.tools.run(`grep -rn ${pattern} .`),
    // A login shell would set PATH anew.
    run: (cmd) => codexCall("exec_command", { cmd, login: false, yield_time_ms: 30_000 }),
    replace: (path, line, by) =>
      codexCall(
        "apply_patch",
        [
          "*** Begin Patch",
          `*** Update File: ${path}`,
          "@@",
          `-${line}`,
          `+${by}`,
          "*** End Patch",
        ].join("\n"),
      ),
  },
};

const gemini: RealAgent = {
  id: "gemini",
  instructionFile: "GEMINI.md",
  models: [
    ["gemini-2.5-pro", "gemini-2.5-pro"],
    ["gemini-3.8-flash", "gemini-3.8-flash"],
  ],
  keyVariable: "GEMINI_API_KEY",
  configure: (url) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url },
    files: {
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { maxAttempts: 1, enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        tools: { useRipgrep: false },
      }),
    },
  }),
  tools: {
    read: (file_path) => ({ name: "read_file", input: { file_path } }),
    search: (pattern) => ({ name: "grep_search", input: { pattern } }),
    run: (command) => ({ name: "run_shell_command", input: { command } }),
    replace: (file_path, old_string, new_string) => ({
      name: "replace",
      input: { file_path, old_string, new_string, instruction: "Replace the line." },
    }),
  },
};

const opencode: RealAgent = {
  id: "opencode",
  instructionFile: "AGENTS.md",
  models: [
    ["scripted/large", "large"],
    ["scripted/small", "small"],
  ],
  keyVariable: "SCRIPTED_API_KEY",
  configure(url) {
    const model = { tool_call: true, cost: { input: 2, output: 10 } };
    const scripted = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "{env:SCRIPTED_API_KEY}" },
      models: { large: model, small: model },
    };
    const settings = { enabled_providers: ["scripted"], provider: { scripted }, share: "disabled" };
    const unwanted = ["AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH"];
    return {
      env: {
        ...Object.fromEntries(unwanted.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
        OPENCODE_PURE: "1",
        npm_config_offline: "true",
        npm_config_registry: `${url}/unused/`,
      },
      files: { ".config/opencode/opencode.json": JSON.stringify(settings) },
    };
  },
  tools: {
    read: (filePath) => ({ name: "read", input: { filePath } }),
    search: (pattern) => ({ name: "grep", input: { pattern } }),
    run: (command) => ({ name: "bash", input: { command, description: "Run it." } }),
    replace: (filePath, oldString, newString) => ({
      name: "edit",
      input: { filePath, oldString, newString },
    }),
  },
};

export const REAL_AGENTS = { claude, codex, gemini, opencode };

/** With a provider of one's own it offers no choice of model. */
export const COPILOT: Startable & { tools: Tools } = {
  id: "copilot",
  keyVariable: "COPILOT_PROVIDER_API_KEY",
  configure: (url) => ({
    env: {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "scripted",
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
    },
  }),
  tools: {
    read: (path) => ({ name: "view", input: { path } }),
    search: opencode.tools.search,
    run: opencode.tools.run,
    replace: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
  },
};

/** It opens no session without an account. */
export const QODER: Startable = { id: "qoder", configure: () => ({ env: {} }) };

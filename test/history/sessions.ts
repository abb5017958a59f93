// One story, as each format and each of its versions records it.
import { sha256 } from "../../src/platform/digest";
import { jsonLines, piSession, recording, REQUEST, storyCalls } from "./homes";

const story = storyCalls(".");
export const pretty = (value: unknown) => JSON.stringify(value, undefined, 2);
const input = (text: string) => ({
  type: "message",
  role: "user",
  content: [{ type: "input_text", text }],
});
export const item = (payload: object) => ({ type: "response_item", payload });
const event = (payload: object) => ({ type: "event_msg", payload });

const earlyCodexItems = (output: (code: number) => string) =>
  [
    ["bash", "-lc", "cat /p/sum.js"],
    ["rg", "sum"],
    ["bash", "-lc", "node --test"],
    [
      "apply_patch",
      "*** Begin Patch\n*** Update File: sum.js\n@@\n-  return a - b;\n+  return a + b;\n*** End Patch",
    ],
    [
      "apply_patch",
      "*** Begin Patch\n*** Add File: CHANGELOG.md\n+# Changelog\n+\n+- Fix sum() to add.\n*** End Patch",
    ],
    ["bash", "-lc", "node --test"],
  ].flatMap((command, index) => [
    {
      type: "function_call",
      name: "shell",
      call_id: `c${index}`,
      arguments: JSON.stringify({ command }),
    },
    { type: "function_call_output", call_id: `c${index}`, output: output(index === 2 ? 1 : 0) },
  ]);

export const neutralLines = story.flatMap(({ id, name, input, failed }) => [
  { type: "tool-call-started", toolCallId: id, toolName: name, input },
  { type: "tool-call-result", toolCallId: id, content: "output", isError: failed },
]);

const agUiEvents = [
  { type: "RUN_STARTED", input: { messages: [{ role: "user", content: REQUEST }] } },
  ...story.flatMap(({ id: toolCallId, name, input, failed }) => [
    { type: "TOOL_CALL_START", toolCallId, toolCallName: name },
    ...JSON.stringify(input)
      .match(/.{1,9}/g)!
      .map((delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
    { type: "TOOL_CALL_RESULT", toolCallId, content: "output", isError: failed },
  ]),
];

export const SESSIONS: [name: string, format: string, text: string][] = [
  ["Claude Code", "claude-code", recording("claude.jsonl")],
  ["Codex in code mode", "codex", recording("codex.jsonl")],
  ["Codex with plain tools", "codex", recording("codex-classic.jsonl")],
  [
    "Codex before envelopes",
    "codex",
    jsonLines(
      { id: "s", timestamp: "2025-08-08T14:38:57Z", instructions: null },
      { record_type: "state" },
      input("<environment_context>\nCurrent working directory: /p\n</environment_context>"),
      input(REQUEST),
      ...earlyCodexItems((code) =>
        JSON.stringify({ output: "text", metadata: { exit_code: code } }),
      ),
    ),
  ],
  [
    "Codex before item events",
    "codex",
    jsonLines(
      { type: "session_meta", payload: { cwd: "/p" } },
      item(input("Some context that no rule knows")),
      item(input(REQUEST)),
      event({
        type: "user_message",
        message: `# Context from my IDE setup:\n\n## My request for Codex:\n${REQUEST}`,
      }),
      ...earlyCodexItems(
        (code) => `Exit code: ${code}\nWall time: 0 seconds\nOutput:\nExit code: 7`,
      ).map(item),
    ),
  ],
  ["Gemini CLI", "gemini-cli", recording("gemini.jsonl")],
  [
    "Gemini CLI as one document",
    "gemini-cli",
    pretty({
      sessionId: "s",
      projectHash: sha256("/my project"),
      messages: [
        {
          id: "u",
          type: "user",
          content: `${REQUEST}\n--- Content from referenced files ---\ntext`,
        },
        {
          id: "g",
          type: "gemini",
          content: "",
          toolCalls: storyCalls("/my project").map(({ id, name, input, failed }) => ({
            id,
            name: name === "bash" ? "run_shell_command" : name,
            args: input,
            status: "success",
            result: [
              {
                functionResponse: {
                  response: { output: `Output: x\nExit Code: ${+failed}\nSignal: (none)` },
                },
              },
            ],
          })),
        },
      ],
    }),
  ],
  ["opencode's export", "opencode", recording("opencode.json")],
  ["Pi", "pi", piSession("/p")],
  ["Pi before ids", "pi", piSession("/p", false)],
  ["AG-UI", "ag-ui", jsonLines(...agUiEvents)],
  [
    "AG-UI as server-sent events",
    "ag-ui",
    agUiEvents.map((each) => `data: ${JSON.stringify(each)}\n\n`).join(""),
  ],
  ["AG-UI as a list", "ag-ui", pretty(agUiEvents)],
  [
    "neutral lines in wrappers",
    "neutral",
    jsonLines(
      ...[{ type: "user-message", text: REQUEST }, ...neutralLines].map((each) => ({
        event: each,
      })),
    ),
  ],
  [
    "another writer's ATIF",
    "atif",
    pretty({
      schema_version: "ATIF-v1.2",
      agent: { name: "a", version: "1", extra: { cwds: ["/p"] } },
      steps: [
        { source: "system", message: "You are an agent." },
        { source: "user", message: "Copied", is_copied_context: true },
        { source: "user", message: [{ type: "text", text: REQUEST }] },
        ...storyCalls("/p").map(({ name, input, failed }) => ({
          source: "agent",
          message: "",
          tool_calls: [{ tool_call_id: "same", function_name: name, arguments: input }],
          observation: { results: [{ content: "output" }] },
          extra: { tool_result_is_error: failed },
        })),
      ],
    }),
  ],
];

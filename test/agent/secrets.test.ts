import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { redactorFor, redactValue } from "../../src/agent/redaction";
import { redactedStream } from "../../src/agent/streamed-text";
import { boundedOutput } from "../../src/platform/process/output";
import { asks, fails, opening, replaying, says, update } from "./replay";
import { sessionWith } from "./session";

// Put together here, so that no scanner takes this file for a leak.
const BODY = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8";
const PEM = ["BEGIN", "END"]
  .map((word) => `-----${word} RSA PRIVATE KEY-----`)
  .join(`\n${BODY}\n${BODY}==\n`);
const SEEDED = { seed: 20270102, numRuns: 300 };
const byShape = redactorFor({});

describe("redaction", () => {
  test.each([
    ...[
      "sk-ant-api03-",
      "sk-proj-",
      "ghp_",
      "github_pat_",
      "glpat-",
      "xoxb-",
      "AIza",
      "npm_",
      "ya29.",
    ].map((prefix) => [`key ${prefix}${BODY}.`, /^key \[redacted\]\.?$/]),
    [`AKIA${BODY.slice(0, 16).toUpperCase()}`, "[redacted]"],
    [`eyJ${BODY}.eyJ${BODY}.${BODY}`, "[redacted]"],
    [`before\n${PEM}\nafter`, "before\n[redacted]\nafter"],
    [JSON.stringify(PEM), '"[redacted]"'],
    ["-H 'Authorization: Basic dXNlcjpwdw=='", "-H 'Authorization: Basic [redacted]'"],
    [`x-api-key: ${BODY}`, "x-api-key: [redacted]"],
    [`{"accessToken": "${BODY}"}`, '{"accessToken": "[redacted]"}'],
    [`/v1?api_key=${BODY}&page=2`, "/v1?api_key=[redacted]&page=2"],
    ["DB_PASSWORD=opensesame npm start", "DB_PASSWORD=[redacted] npm start"],
    ["postgres://app:hunter2@db/app", "postgres://app:[redacted]@db/app"],
  ])("knows a secret by its shape or label: %#", (text, clean) => {
    expect(byShape(text)).toEqual(clean instanceof RegExp ? expect.stringMatching(clean) : clean);
  });

  test.each([
    "const token = nextToken(source);",
    "password: string;",
    "API_KEY=$OPENAI_API_KEY",
    "task-runner-configuration-file",
    "commit 3f786850e387550fdab836ed7e6dc881de23001b",
    "https://example.invalid:8080/a@b",
  ])("leaves ordinary text alone: %s", (text) => expect(byShape(text)).toBe(text));

  test("knows the values of secret-named variables, also when they are encoded", () => {
    const secret = 'p@ss "word"/1';
    const env = {
      PGPASSWORD: secret,
      PWD: "/home/me",
      MAX_TOKENS: "100000",
      SSH_AUTH_SOCK: "/run/ssh",
      USE_AUTH: "true",
      AUTH_PROVIDER: "anthropic",
    };
    const spellings = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(secret)];
    expect(redactorFor(env)(spellings.join(" "))).toBe(
      '[redacted] "[redacted]" [redacted] [redacted]==',
    );
    const harmless = Object.values(env).slice(1).join(" ");
    expect(redactorFor(env)(harmless)).toBe(harmless);
  });

  test("knows the secrets of copied files, and not their plain settings", () => {
    const dotenv = `MODE=development\r\nexport DB_PASS="open sesame" # local\r\nHOOK=${BODY}\r\n`;
    const npmrc = "//registry.invalid/:_authToken=plainletters";
    const redact = redactorFor({}, [dotenv, npmrc, '{"a":1,"client_secret":"swordfish"}']);
    expect(redact(`development, open sesame, ${BODY}, plainletters, swordfish`)).toBe(
      `development${", [redacted]".repeat(4)}`,
    );
  });

  test.each(["token=1", "sk-1", "Bearer 1", PEM.slice(0, 40)])(
    "copes with a word as long as a frame after %#",
    (label) => {
      expect(byShape(label + "a".repeat(3e7)).slice(0, 30)).toContain("[redacted]");
    },
  );

  test("blanks secret-named fields of a value, and keeps counts", () => {
    const value = {
      apiKey: "x",
      totalTokens: 5,
      key: "k",
      headers: [{ name: "Authorization", value: "x" }],
    };
    expect(redactValue(value, byShape)).toEqual({
      ...value,
      apiKey: "[redacted]",
      headers: [{ name: "Authorization", value: "[redacted]" }],
    });
  });
});

describe("wherever text is cut", () => {
  const filler = fc
    .tuple(fc.constantFrom("word ", "line\n", "é", "-"), fc.nat(6000))
    .map(([unit, times]) => unit.repeat(times));
  const leak = fc
    .tuple(fc.stringMatching(/^[A-Z0-9][A-Z0-9 "$\\]{10,40}[A-Z0-9]$/), fc.nat(2))
    .map(([secret, form]) => ({ secret, shown: [secret, `ghp_${BODY}`, PEM][form] }));
  const cases = fc.tuple(filler, leak, filler, fc.array(fc.nat(120), { maxLength: 8 }));
  const arrange = ([before, { secret, shown }, after, offsets]) => {
    const text = `${before} ${shown} ${after}`;
    const cuts = [0, ...offsets.map((offset) => before.length + offset).sort((a, b) => a - b)];
    const pieces = cuts.map((cut, index) => text.slice(cut, cuts[index + 1]));
    return {
      pieces,
      clean: `${before} [redacted] ${after}`,
      redact: redactorFor({ MY_SECRET: secret }),
    };
  };

  test("a stream gives what the whole text would", () => {
    fc.assert(
      fc.property(cases, (sample) => {
        const { pieces, clean, redact } = arrange(sample);
        const stream = redactedStream(redact);
        expect(pieces.map(stream.add).join("") + stream.flush()).toBe(clean);
      }),
      SEEDED,
    );
  });

  test("bounded output holds only a start and an end of the redacted text", () => {
    fc.assert(
      fc.property(cases, fc.integer({ min: 100, max: 9000 }), (sample, limit) => {
        const { pieces, clean, redact } = arrange(sample);
        const output = boundedOutput(redact, limit);
        pieces.forEach(output.add);
        const [start, end = ""] = output.text().split(/\n\[\d+ characters left out\]\n/);
        expect(clean.startsWith(start) && clean.endsWith(end)).toBe(true);
        expect(start.length + end.length).toBeLessThanOrEqual(limit + "[redacted]".length);
      }),
      SEEDED,
    );
  });
});

test("no part of a secret leaves a session, by any way that it came in", async () => {
  const [first, second] = ["QQQQQQQQ", "ZZZZZZZZ"];
  const secret = first + second;
  const output = (toolCallId: string, text: string, status?: string) =>
    update("tool_call_update", {
      toolCallId,
      status,
      content: [{ type: "content", content: { type: "text", text } }],
    });
  const terminal = (data: string, status?: string) =>
    update("tool_call_update", {
      toolCallId: "b",
      status,
      _meta: { terminal_output_delta: { data } },
    });
  const launch = replaying(
    opening(),
    update("tool_call", { toolCallId: "a", title: `echo ${secret}`, kind: "execute" }),
    says(`It is ${first}`),
    output("a", first),
    says(`${second}.`),
    output("a", secret, "completed"),
    update("tool_call", { toolCallId: "b", title: "env", rawInput: { [secret]: secret } }),
    [terminal(first), terminal(second, "completed")],
    asks({ kind: "execute", title: `curl -u ${secret}` }),
    [first, `${second}\n`].map((print) => ({ print, to: "stderr" })),
    { print: `not a frame: ${secret}\n` },
    fails({ code: -32603, message: `Bad value ${secret}` }),
  );
  const given = { prompt: `Use ${secret}`, permissions: "ask" } as const;
  const session = await sessionWith({ ...launch, env: { VENDOR_TOKEN: secret } }, given);

  expect(JSON.stringify(session)).not.toMatch(/QQQQ|ZZZZ/);
  expect(session.messages.map(({ text }) => text)).toEqual(["Use [redacted]", "It is [redacted]."]);
  const results = session.events.filter((event) => event.type === "tool-call-result");
  expect(results.map(({ content }) => content)).toEqual(["[redacted]", "[redacted]"]);
});

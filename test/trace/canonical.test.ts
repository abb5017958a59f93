import { describe, expect, it } from "vitest";
import { callFactsOf, type RawCall } from "../../src/trace/canonical";

const roots = { root: "/runs/a", temp: "/runs/a-tmp" };
const bash = (command: string, more = {}) => ({ toolName: "Bash", input: { command, ...more } });
const read = (path: string) => ({ toolName: "Read", input: { file_path: path } });
const edit = (old_string: string, new_string: string) => ({
  toolName: "Edit",
  input: { file_path: "sum.js", old_string, new_string },
});
const keyOf = (call: RawCall, at = roots) => callFactsOf(call, at).argumentsKey;

describe("one deed by different agents", () => {
  const patch = "*** Begin Patch\n*** Update File: sum.js\n@@\n-  a - b;\n+  a + b;\n*** End Patch";
  const wholeFile = {
    path: "/runs/a/sum.js",
    oldText: "{\n  a - b;\n}\n",
    newText: "{\n  a + b;\n}\n",
  };
  it.each<[string, string, RawCall[]]>([
    [
      "read",
      "sum.js",
      [
        read("/runs/a/sum.js"),
        { toolName: "read", input: { path: "./sum.js" } },
        bash("cat sum.js"),
        bash("cd /runs/a && cat '/runs/a/sum.js'"),
        bash("cat ../sum.js", { cwd: "/runs/a/lib" }),
        { toolName: "shell", input: { command: ["bash", "-lc", "cat sum.js"] } },
        {
          toolName: "exec_command",
          kind: "read",
          title: "Read file",
          locations: [{ path: "/runs/a/sum.js" }],
        },
        { toolName: "str_replace_editor", input: { command: "view", path: "sum.js" } },
      ],
    ],
    [
      "search",
      "sum",
      [
        { toolName: "Grep", input: { pattern: "sum", path: "/runs/a" } },
        bash("rg -n sum"),
        bash("grep -rn 'sum' . 2>/dev/null"),
        { toolName: "grep_search", kind: "search", title: "'sum'" },
        { toolName: "exec_command", kind: "search", title: "Search for 'sum'" },
      ],
    ],
    [
      "execute",
      "node --test",
      [
        bash("node --test", { description: "Run the tests", timeout: 5000 }),
        bash('cd "/runs/a" && node --test'),
        { toolName: "exec_command", input: { cmd: "node --test", workdir: "/runs/a" } },
        { toolName: "run_shell_command", kind: "execute", title: "node --test", locations: [] },
        {
          toolName: "unheard-of",
          kind: "execute",
          input: { command: "node --test" },
          locations: ["/runs/a"],
        },
      ],
    ],
    [
      "edit",
      "sum.js",
      [
        edit("a - b;", "a + b;"),
        {
          toolName: "edit",
          input: { path: "sum.js", edits: [{ oldText: "a - b;", newText: "a + b;" }] },
        },
        { toolName: "replace", kind: "edit", edits: [wholeFile] },
        { toolName: "apply_patch", input: patch },
        { toolName: "shell", input: { command: ["apply_patch", patch] } },
        bash(`apply_patch <<'END'\n${patch}\nEND`),
      ],
    ],
    [
      "edit",
      "NEWS",
      [
        { toolName: "Write", input: { file_path: "/runs/a/NEWS", content: "Hi\n" } },
        {
          toolName: "write_file",
          kind: "edit",
          edits: [{ path: "NEWS", oldText: "", newText: "Hi\n" }],
        },
        {
          toolName: "apply_patch",
          input: { patchText: "*** Begin Patch\n*** Add File: NEWS\n+Hi\n*** End Patch" },
        },
      ],
    ],
  ])("is %s of %s, with one key", (kind, resource, calls) => {
    const command = kind === "execute" ? resource : undefined;
    const argumentsKey = keyOf(calls[0]);
    for (const call of calls) {
      expect(callFactsOf(call, roots)).toMatchObject({
        kind,
        resource,
        command,
        argumentsKey,
        outside: undefined,
      });
    }
  });
});

describe("calls that differ", () => {
  it.each([
    [read("a.js"), { toolName: "Read", input: { file_path: "a.js", offset: 10 } }],
    [bash("sed -n 1,9p a.js"), bash("sed -n 10,19p a.js")],
    [bash("rg sum"), bash("rg -i sum")],
    [bash("npm test"), bash("npm test", { cwd: "lib" })],
    [bash(`echo ${"x".repeat(5000)}1`), bash(`echo ${"x".repeat(5000)}2`)],
    [edit("one", "one\nadded"), edit("two", "two\nadded")],
    [edit("a", " a"), edit("a", "  a")],
    [
      { toolName: "mcp", input: { list: [1, [2]] } },
      { toolName: "mcp", input: { list: [[1], 2] } },
    ],
  ])("have different keys (%#)", (a, b) => {
    expect(keyOf(a)).not.toBe(keyOf(b));
  });

  it.each([
    "cat a.js; rm a.js",
    "cat a.js > b.js",
    "cat a.js b.js",
    "cat $(which node)",
    "cat a.js | sh",
    "sed -i s/a/b/ a.js",
    "sed -n '1w out' a.js",
    "rg --pre ./run x",
    "cat ${broken",
  ])("leave `%s` a command", (command) => {
    expect(callFactsOf(bash(command), roots)).toMatchObject({ kind: "execute", command });
  });
});

describe("equal calls in different worktrees", () => {
  const story = (root: string, temp: string, separator = "/"): RawCall[] => [
    read([root, "src", "a.js"].join(separator)),
    bash(`node "${root}/a.js" --out=${temp}/log && git -C ${root} status`),
    { toolName: "Glob", input: { pattern: `${root}/**/*.js` } },
    { toolName: "Write", input: { file_path: "run.sh", content: `cd ${root}\n` } },
    { toolName: "mcp__x", input: { nested: [{ where: `${root}/a` }], n: 1 } },
  ];
  it.each([
    ["another folder", "/tmp/x (1)/w", "/tmp/x (1)/w", "/tmp/t", "/"],
    ["a link that macOS resolves", "/private/var/f/w", "/var/f/w", "/var/f/t", "/"],
    ["Windows", "C:\\Users\\Me\\w", "c:\\users\\me\\w", "C:\\Temp\\t", "\\"],
    ["Git Bash", "C:\\Users\\Me\\w", "/c/Users/Me/w", "C:\\Temp\\t", "/"],
  ])("are equal in %s", (_name, root, written, temp, separator) => {
    const factsOf = (calls: RawCall[], at: typeof roots) =>
      calls
        .map((call) => callFactsOf(call, at))
        .map(({ resource, argumentsKey, outside }) => [resource, argumentsKey, outside]);
    expect(factsOf(story(written, temp, separator), { root, temp })).toEqual(
      factsOf(story(roots.root, roots.temp), roots),
    );
  });

  it("reads a command's Windows path", () => {
    expect(callFactsOf(bash("Get-Content C:\\w\\src\\a.js"), { root: "C:\\w" }).resource).toBe(
      "src/a.js",
    );
  });

  it("starts relative paths at a subfolder that the session ran in", () => {
    const below = { root: "/runs/a", cwd: "/runs/a/lib" };
    expect(
      [read("x.js"), bash("cat ../y.js")].map((call) => callFactsOf(call, below).resource),
    ).toEqual(["lib/x.js", "y.js"]);
  });
});

describe("paths outside the run", () => {
  it.each([
    [read("/runs/ab/x.js"), true],
    [read("../b/x.js"), true],
    [read("~/.netrc"), true],
    [read("/runs/a/../b/x.js"), true],
    [{ toolName: "Grep", input: { pattern: "x", path: "/home/me" } }, true],
    [bash("git -C /home/me/project log"), true],
    [bash("cd .. && make"), true],
    [bash("cp x ../b/"), true],
    [bash("echo hi > $HOME/note"), true],
    [bash("make", { cwd: "/runs/b" }), true],
    [read("/runs/a-tmp/scratch"), undefined],
    [read("lib/../x.js"), undefined],
    [bash("cd lib && cp x ../y"), undefined],
    [bash("/usr/bin/env node x.js > /dev/null"), undefined],
    [bash("grep -r /api/users src | sed /^x/d"), undefined],
    [bash("git diff main..HEAD && go test ./..."), undefined],
    [bash("cat > x.js <<END\nimport '../../y'\nEND"), undefined],
  ])("%j is flagged: %s", (call, outside) => {
    expect(callFactsOf(call, roots).outside).toBe(outside);
  });

  it("flags nothing where the root is unknown", () => {
    expect(callFactsOf(read("/x/y.js"), {})).toMatchObject({
      resource: "/x/y.js",
      outside: undefined,
    });
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { loadHarnesses } from "../../src/harness/load";
import { writeBundle } from "../../src/platform/bundle";
import { folderWith } from "../support/repository";

const EVERYTHING = `language 0.3 // a comment
/* Declarations come
   in any order. */
harness grounded {
  workflow solo
  agent author {
    outcomes { done stop }
    use skill source-first
    require tool workspace.read
    use skill brief
  }
}
harness plain { workflow solo agent author { } }
skill source-first { description "Read the code." source "./skills/first" }
skill brief { description "Say // little." }
tool workflow.on { description "Named with keywords" contract "x" }
mcp docs { transport http url env.DOCS_URL }
mcp local { transport stdio command "serve" }
workflow solo { session author }
workflow scripted { program deno "flow.ts" }
workflow loop { state-machine entry a on a.done->b stop when b.done }
runtime qoder { adapter "@harness/adapter-qoder" }
deployment main { harness grounded runtime qoder }
`;

function load(text, ids = ["h"], host: "acp" | "qoder" = "acp") {
  const folder = folderWith({ "a.harness": text, "skills/first/SKILL.md": "# First\r\nLook.\r\n" });
  return loadHarnesses(join(folder, "a.harness"), ids, host);
}

test("delivers skills as a preamble that does not name the harness", async () => {
  const { harnesses } = await load(EVERYTHING, ["grounded", "plain", "repository"], "qoder");
  expect(harnesses.get("grounded").skills).toEqual(["source-first", "brief"]);
  expect(harnesses.get("grounded").preamble).toBe(
    "Apply these skills to the request that follows them.\n\n" +
      '<skill name="source-first">\nRead the code.\n\n# First\nLook.\n</skill>\n\n' +
      '<skill name="brief">\nSay // little.\n</skill>',
  );
  expect(harnesses.get("plain").preamble).toBeUndefined();
});

test("loads the same from its locked files, and with a BOM and CRLF", async () => {
  const loaded = await load(`\uFEFF${EVERYTHING.replaceAll("\n", "\r\n")}`, ["grounded"], "qoder");
  const lock = folderWith();
  await writeBundle(lock, loaded.files);
  const again = await loadHarnesses(join(lock, loaded.entry), ["grounded"], "qoder");
  expect([...loaded.files.keys()]).toEqual(["skills/first/SKILL.md", "a.harness"]);
  expect(again.harnesses).toEqual((await load(EVERYTHING, ["grounded"], "qoder")).harnesses);
});

const harness = (body, rest = "") =>
  `language 0.3\nworkflow w { session a }\nharness h { workflow w agent a {\n${body}\n} }\n${rest}`;

test.each([
  ["", '1:1: Expected "language", but found the end of the file.'],
  ["language 0.2\nold syntax;", "1:10: Forkpoint reads language 0.3, and this file is 0.2."],
  ["language 0.3\nskil a {}", '2:1: Expected a declaration, but found "skil".'],
  ["language 0.3\nskill a {\n", '2:10: Expected "}", but found the end of the file.'],
  ['language 0.3\nskill a { source "x }', "2:18: This string is never closed."],
  ["language 0.3 /* open", "1:14: This comment is never closed."],
  ["language 0.3\nmcp m { transport ftp }", '2:19: Expected "stdio" or "http" or "sse"'],
  [harness("use skill gone"), '4:11: No skill "gone" is declared.'],
  [
    harness("require tool process.exec"),
    '4:14: The acp host cannot provide the tool "process.exec"',
  ],
  [harness("connect mcp m", "mcp m { transport sse }"), "4:13: The acp host cannot connect"],
  [harness("} agent b {"), "4:9: Only a harness with one agent can run."],
  [harness("").replace("session a", "session b"), '3:30: This harness needs an agent "b"'],
  [harness("").replace("session a", "state-machine entry a"), "3:22: Only a session workflow"],
  [harness("", "workflow w { session a }"), '6:10: The workflow "w" is declared twice.'],
  [harness("use skill s", "skill s { }"), '6:7: The skill "s" needs a source or a description.'],
  [harness("use skill s", 'skill s { source "../x" }'), '6:18: The source is "../x".'],
  [harness("use skill s", 'skill s { source "skills" }'), "holds no SKILL.md"],
  [
    harness("", 'runtime r { adapter "@harness/adapter-pi" } deployment d { harness h runtime r }'),
    '6:21: The harness "h" is deployed on "@harness/adapter-pi"',
  ],
  ["language 0.3", 'declares no harness "h". It declares: none.'],
])("refuses %j at its place", async (text, message) => {
  await expect(load(text)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(message),
  });
});

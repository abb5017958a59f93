// No test may see the machine's own git configuration, agent settings or sessions.
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fp-test-")));
const [home, temp] = ["home", "tmp"].map((name) => join(scratch, name));
mkdirSync(home);
mkdirSync(temp);

const personal = /^(GIT_|XDG_|CLAUDE|ANTHROPIC_|CODEX_|OPENAI_|GEMINI_|GOOGLE_|OPENCODE_|PI_)/;
for (const name of Object.keys(process.env)) {
  if (personal.test(name)) delete process.env[name];
}
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  TMPDIR: temp,
  TEMP: temp,
  GIT_CONFIG_NOSYSTEM: "1",
});

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

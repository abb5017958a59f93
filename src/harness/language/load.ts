// Reads a .harness file. Its harnesses change no file: their skills precede the request as text.
import { basename, dirname, posix } from "node:path";
import type { Host } from "../../evidence/definition";
import { readBundle, under, type Bundle } from "../../platform/bundle";
import { decodeText, readBytes } from "../../platform/documents";
import { InputError } from "../../platform/errors";
import { resolvePortable } from "../../platform/paths";
import { emptyHarness, REPOSITORY_HARNESS, type Harness, type LoadedHarnesses } from "../harness";
import { parseHarnessFile } from "./parser";
import { refuseDuplicates, skillsOf } from "./resolve";
import { errorAt, type Declared } from "./syntax";

interface Skill {
  name: string;
  text: string;
  /** By their paths from the .harness file. */
  files: Bundle;
  folder?: string;
}

export async function loadHarnessFile(
  path: string,
  ids: string[],
  host: Host,
): Promise<LoadedHarnesses> {
  const content = await readBytes(path, "harness");
  const file = { path, declarations: parseHarnessFile(path, decodeText(content)) };
  refuseDuplicates(file);
  const harnesses = new Map<string, Harness>();
  const used: Skill[] = [];
  for (const id of new Set(ids)) {
    const declared = id === REPOSITORY_HARNESS ? [] : skillsOf(file, id, host);
    const skills = await Promise.all(declared.map((skill) => readSkill(path, skill)));
    const names = skills.map(({ name }) => name);
    harnesses.set(id, { ...emptyHarness(), preamble: preambleOf(skills), skills: names });
    used.push(...skills);
  }
  const entry = basename(path);
  const files = new Map([...used.flatMap((skill) => [...skill.files]), [entry, { content }]]);
  const sources = new Set([path, ...used.flatMap(({ folder }) => folder ?? [])]);
  return { harnesses, files, entry, sources: [...sources] };
}

/** Names the skills and never the harness, which would tell the agent its lane. */
function preambleOf(skills: Skill[]): string | undefined {
  if (skills.length === 0) return undefined;
  const sections = skills.map(({ name, text }) => `<skill name="${name}">\n${text}\n</skill>`);
  return ["Apply these skills to the request that follows them.", ...sections].join("\n\n");
}

async function readSkill(path: string, skill: Declared<"skill">): Promise<Skill> {
  const { name, source, description } = skill;
  if (!source) {
    if (description) return { name: name.text, text: description.text, files: new Map() };
    throw errorAt(path, name, `The skill "${name.text}" needs a source or a description.`);
  }
  const folder = await resolvePortable(dirname(path), source.text, "The source").catch(
    (error: unknown) => {
      throw error instanceof InputError ? errorAt(path, source, error.message) : error;
    },
  );
  const files = await readBundle(folder, "skill");
  const manual = files.get("SKILL.md");
  if (!manual) throw errorAt(path, source, `The folder ${folder} holds no SKILL.md. Add one.`);
  const text = [description?.text, decodeText(manual.content).trim()].filter(Boolean).join("\n\n");
  return { name: name.text, text, files: under(posix.join(source.text, "."), files), folder };
}

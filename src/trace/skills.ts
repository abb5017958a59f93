// Whether a run touched the skills that it was given. Touching one does not show that it was followed.
import type { Call } from "./trace";

export interface SkillUse {
  name: string;
  /** Calls that loaded the skill by name, or named a file in its folder. */
  calls: number;
}

/** One entry for each SKILL.md among `files`. */
export function skillUsesOf(files: readonly string[], calls: readonly Call[]): SkillUse[] {
  return files.flatMap((file) => {
    const [, folder, name] = /^((?:.*\/)?([^/]+)\/)SKILL\.md$/.exec(file) ?? [];
    if (!folder || !name) return [];
    const touches = ({ tool, resource, command }: Call) =>
      (/skill/i.test(tool) && resource === name) || (command ?? resource)?.includes(folder);
    return { name, calls: calls.filter(touches).length };
  });
}

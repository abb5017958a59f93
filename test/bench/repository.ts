import { createHash } from "node:crypto";
import { taskRepository } from "../support/comparison";

/** Text that neither repeats nor compresses better than source code does. */
export function sourceText(seed: string, lines: number) {
  const word = (line: number) => createHash("md5").update(`${seed} ${line}`).digest("hex");
  return Array.from(
    { length: lines },
    (_, line) => `export const value${line} = "${word(line)}";\n`,
  ).join("");
}

/** A packed repository of about 1 kB files, 25 to a folder, as a clone would be. */
export function largeRepository(count: number) {
  const paths = Array.from({ length: count }, (_, index) => {
    return `src/area${Math.floor(index / 1000)}/part${Math.floor(index / 25) % 40}/file${index}.js`;
  });
  const repository = taskRepository();
  repository.git("config", "gc.auto", "0");
  repository.commit(Object.fromEntries(paths.map((path) => [path, sourceText(path, 18)])));
  repository.git("repack", "-a", "-d", "--quiet", "--window=0");
  return repository;
}

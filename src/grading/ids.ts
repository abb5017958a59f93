const WORDS = 5;
const LENGTH = 40;

/** A readable id made of the first words of `text`, which is none of those `taken`. */
export function idFrom(text: string, fallback: string, taken: Set<string>): string {
  const letters = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const stem = (letters.match(/[a-z][a-z\d]*/g) ?? [fallback])
    .slice(0, WORDS)
    .join("-")
    .slice(0, LENGTH);
  let id = stem;
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`;
  return id;
}

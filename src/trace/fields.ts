// Looks into recorded JSON, in which any field may be missing or of another type.

export type Fields = Readonly<Record<string, unknown>>;

const NONE: Fields = {};

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : NONE;
}

/** The objects in a list. */
export function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.filter(isFields) : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function numberOf(value: unknown): number | undefined {
  return typeof value === "number" ? value : undefined;
}

/**
 * At most `length` characters, in memory of their own: V8 keeps a whole string alive for as long
 * as a slice of it is.
 */
export function excerpt(text: string, length: number): string {
  const kept = text.length > length ? `${text.slice(0, length - 1)}…` : text;
  // Slicing a joined string makes V8 copy its parts first.
  return ` ${kept}`.slice(1);
}

// Words a schema violation for the person who wrote the document.
import { KindGuard, type TSchema } from "@sinclair/typebox";
import { Errors, ValueErrorType, type ValueError } from "@sinclair/typebox/errors";
import { Check } from "@sinclair/typebox/value";

/** The first way in which `value` breaks `schema`, as a clause, or undefined if it fits. */
export function problemWith(schema: TSchema, value: unknown): string | undefined {
  if (Check(schema, value)) return undefined;
  const error = Errors(schema, value).First();
  return error ? describe(error) : "it has the wrong shape";
}

function describe(error: ValueError): string {
  const place = placeOf(error);
  if (error.type === ValueErrorType.ObjectRequiredProperty) return `${place} is missing`;
  if (error.type === ValueErrorType.ObjectAdditionalProperties) {
    return `${place} is not a known field`;
  }
  const options = KindGuard.IsUnion(error.schema) ? error.schema.anyOf : [error.schema];
  if (options.every(KindGuard.IsLiteral)) {
    const allowed = options.map((option) => JSON.stringify(option.const)).join(" or ");
    return `${place} must be ${allowed}, not ${JSON.stringify(error.value)}`;
  }
  const closest = closestMember(error);
  return closest ? describe(closest) : `${place}: ${error.message.replace(/^E/, "e")}`;
}

/** The first error of the union's member that the writer meant: one whose tag matches. */
function closestMember(union: ValueError): ValueError | undefined {
  const distance = (errors: ValueError[]) =>
    errors.length + (errors.some(({ type }) => type === ValueErrorType.Literal) ? 1000 : 0);
  const members = union.errors.map((errors) => [...errors]);
  return members.sort((a, b) => distance(a) - distance(b))[0]?.[0];
}

/** `/lanes/1/id` reads as `lanes[1].id`. */
function placeOf({ path }: ValueError): string {
  return (
    path
      .replace(/\/(\d+)(?=\/|$)/g, "[$1]")
      .replaceAll("/", ".")
      .replace(/^\./, "") || "the document"
  );
}

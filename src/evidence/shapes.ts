// The small schemas that every stored and received shape is built from.
import { Type, type TLiteral, type TProperties, type TUnion } from "@sinclair/typebox";

export const Id = Type.String({ pattern: "^[_a-zA-Z][\\w-]*$", maxLength: 100 });
export const Digest = Type.String({ pattern: "^sha256:[0-9a-f]{64}$" });
export const Text = Type.String({ minLength: 1 });
export const Texts = Type.Array(Text);

type Literals<Words extends readonly string[]> = {
  -readonly [Index in keyof Words]: TLiteral<Words[Index]>;
};

export function oneOf<const Words extends readonly string[]>(...words: Words) {
  return Type.Union(words.map((word) => Type.Literal(word))) as unknown as TUnion<Literals<Words>>;
}

/** An object that people write, in which an unknown field is most likely a typo. */
export function closed<Fields extends TProperties>(fields: Fields) {
  return Type.Object(fields, { additionalProperties: false });
}

/** One member of a union that is told apart by `type`. */
export function tagged<Name extends string, Fields extends TProperties>(
  type: Name,
  fields: Fields,
) {
  return Type.Object({ type: Type.Literal(type), ...fields });
}

// Parsers for the values of flags. Commander puts the flag and its value in front of each message.
import { InvalidArgumentError } from "commander";
import { STATUSES } from "../evidence/compare-set";
import type { Variant } from "../evidence/draft";
import type { Prices } from "../evidence/report";

export function wholeNumber(minimum: number, maximum = Infinity) {
  const range = maximum === Infinity ? `of ${minimum} or more` : `from ${minimum} to ${maximum}`;
  return numberWhere(
    (value) => Number.isInteger(value) && value >= minimum && value <= maximum,
    `a whole number ${range}`,
  );
}

export function positiveNumber(maximum = Infinity) {
  const range = maximum === Infinity ? "" : `, up to ${maximum}`;
  return numberWhere((value) => value > 0 && value <= maximum, `a number above 0${range}`);
}

export const probability = numberWhere(
  (value) => value >= 0 && value <= 1,
  "a share from 0 to 1, such as 0.3",
);

function numberWhere(fits: (value: number) => boolean, wanted: string) {
  return (text: string): number => {
    const value = text.trim() === "" ? NaN : Number(text);
    if (!Number.isFinite(value) || !fits(value)) throw new InvalidArgumentError(`Give ${wanted}.`);
    return value;
  };
}

export function nonEmpty(text: string): string {
  if (text.trim() === "") throw new InvalidArgumentError("It is empty.");
  return text;
}

/** For a flag that can be repeated. */
export function each<Value>(parse: (text: string) => Value) {
  return (text: string, earlier: Value[] = []) => [...earlier, parse(text)];
}

/** `default`, or `model=a,harness=@HEAD,mode=plan`. A comma that no `id=` follows is part of a value. */
export function variant(spec: string): Variant {
  if (spec.trim() === "default") return {};
  const values = new Map<string, string>();
  for (const part of spec.split(/,(?=\s*[\w.-]+\s*=)/)) {
    const [, id, value] = /^\s*([\w.-]+)\s*=\s*(.*\S)\s*$/.exec(part) ?? [];
    if (!id || !value) {
      throw new InvalidArgumentError("Give `default`, or pairs such as `model=a,harness=@HEAD`.");
    }
    if (values.has(id))
      throw new InvalidArgumentError(`It sets ${id} twice. Repeat --variant instead.`);
    values.set(id, value);
  }
  const { model, harness, ...options } = Object.fromEntries(values);
  return { model, harness, options };
}

/** `model=3,15` or, with a price for cached input, `model=3,15,0.3`. */
export function price(text: string, earlier: Prices = {}): Prices {
  const [, model, input, output, cached] =
    /^(.+)=(\d*\.?\d+),(\d*\.?\d+)(?:,(\d*\.?\d+))?$/.exec(text) ?? [];
  if (!model) {
    throw new InvalidArgumentError(
      "Give MODEL=INPUT,OUTPUT[,CACHED], in dollars per million tokens.",
    );
  }
  const prices = { input: Number(input), output: Number(output) };
  return { ...earlier, [model]: cached ? { ...prices, cached: Number(cached) } : prices };
}

export function statuses(text: string, earlier: string[] = []): string[] {
  const words = text.split(",").map((word) => word.trim());
  if (!words.every((word) => STATUSES.some((status) => status === word))) {
    throw new InvalidArgumentError(`Choose from ${STATUSES.join(", ")}.`);
  }
  return [...earlier, ...words];
}

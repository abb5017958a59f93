import { uniformFloat64 } from "pure-rand/distribution/uniformFloat64";
import { mersenne } from "pure-rand/generator/mersenne";

/** Numbers from 0 up to 1 that repeat with their seed. */
export function seeded(seed: number) {
  const generator = mersenne(seed);
  return () => uniformFloat64(generator);
}

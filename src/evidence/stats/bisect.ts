/** The point between `low` and `high` at which `holds` turns false, to about seven digits. */
export function bisect(low: number, high: number, holds: (value: number) => boolean): number {
  for (let step = 0; step < 24; step++) {
    const middle = (low + high) / 2;
    if (holds(middle)) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

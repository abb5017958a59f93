// How figures read, so that every view and export words them alike.
const LIST = new Intl.ListFormat("en-GB");

export function listOf(items: readonly string[]): string {
  return LIST.format(items);
}

/** "1 trial", "2 trials". */
export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** Cents, or two significant digits where cents would hide the amount. */
export function dollars(amount: number): string {
  return `$${amount === 0 || amount >= 0.1 ? amount.toFixed(2) : amount.toPrecision(2)}`;
}

/** "+12", "−3" or "0". A tenth shows where rounding would hide which side of zero it is on. */
export function signed(points: number): string {
  if (points === 0) return "0";
  const size = Math.abs(points);
  return `${points > 0 ? "+" : "−"}${size < 1 ? Math.max(size, 0.1).toFixed(1) : Math.round(size)}`;
}

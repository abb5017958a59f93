// How figures read, so that every view and export words them alike.

/** Made on first use, since loading a locale takes as long as loading the program. */
let list: Intl.ListFormat | undefined;

export function listOf(items: readonly string[]): string {
  list ??= new Intl.ListFormat("en-GB");
  return list.format(items);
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

/** "12 points". A tenth shows where rounding would hide that there is any. */
export function points(amount: number): string {
  return countOf(rounded(amount), "point");
}

/** "+12", "−3" or "0". */
export function signed(amount: number): string {
  const size = rounded(Math.abs(amount));
  return size === 0 ? "0" : `${amount > 0 ? "+" : "−"}${size}`;
}

function rounded(amount: number): number {
  return amount < 1 ? Math.round(amount * 10) / 10 : Math.round(amount);
}

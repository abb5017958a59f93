// Finds the heaviest one-to-one, in-order matching of two lists of integer keys.
//
// The usual table is D[i][j] = max(D[i-1][j], D[i][j-1], D[i-1][j-1] + w). With the weights halved
// to 5, 4 and 2, neighbouring cells differ by 0 to 5, so the table can be held as those differences:
//
//   down   = max(0, max(w, down of the cell to the left) - across of the cell above)
//   across = max(0, max(w, across of the cell above) - down of the cell to the left)
//
// One integer per level ("the difference is at least k") then holds a row of a strip 32 columns
// wide, and about a hundred bit operations compute all its cells.

/** Each item has four keys. Key 0 matches nothing, and all keys are below `keyCount`. */
export interface Keyed {
  /** Equal keys weigh 5. */
  exact: Int32Array;
  /** Equal keys weigh 4. */
  resource: Int32Array;
  /** Equal keys in either of these weigh 2. */
  operation: Int32Array;
  tool: Int32Array;
}

const STRIP = 32;
const BEST = 5;
/** How far the first, cheap pass strays from the diagonal. */
const FIRST_REACH = 256;
/** A few milliseconds of work. */
const ROWS_PER_STEP = 150_000;

interface Table {
  rows: Keyed;
  columns: Keyed;
  /** For each key, the columns of the current strip that have it. */
  masks: Int32Array;
  /** How many items of the shorter list may go unmatched, which bounds the band that is computed. */
  reach: number;
  rowsSinceYield: number;
}

/** Returns `[row, column]` pairs in order. It yields every few milliseconds. */
export function* heaviestMatching(
  rows: Keyed,
  columns: Keyed,
  keyCount: number,
): Generator<void, [number, number][]> {
  const masks = new Int32Array(keyCount);
  const table: Table = { rows, columns, masks, reach: FIRST_REACH, rowsSinceYield: 0 };
  const blockStrips = Math.ceil(Math.sqrt(stripCount(table)));
  let sweep = yield* sweepForward(table, blockStrips);
  // A matching that strays further has too few pairs to weigh more than the one just found.
  const reach = Math.min(rows.exact.length, columns.exact.length) - Math.floor(sweep.weight / BEST);
  if (reach > table.reach) {
    table.reach = reach;
    sweep = yield* sweepForward(table, blockStrips);
  }
  return yield* walkBack(table, sweep.edges, blockStrips);
}

/** Keeps only the left edge of each block of strips, so memory grows as n√n / 6 bytes. */
function* sweepForward(table: Table, blockStrips: number) {
  const edge = new Uint8Array(table.rows.exact.length);
  const edges: Uint8Array[] = [];
  const steps = new Int32Array(2 * edge.length);
  for (let strip = 0; strip < stripCount(table); strip++) {
    if (strip % blockStrips === 0) edges.push(edge.slice());
    if (computeStrip(table, strip, edge, edge.length, steps)) yield;
  }
  return { edges, weight: edge.reduce((sum, levels) => sum + 32 - Math.clz32(levels), 0) };
}

/** Computes each block again, from the last to the first, and follows the best path through it. */
function* walkBack(table: Table, edges: Uint8Array[], blockStrips: number) {
  const pairs: [number, number][] = [];
  let row = table.rows.exact.length - 1;
  let column = table.columns.exact.length - 1;
  const steps = Array.from({ length: blockStrips }, () => new Int32Array(2 * (row + 1)));
  for (const [block, edge] of [...edges.entries()].reverse()) {
    const first = block * blockStrips;
    const used = steps.slice(0, stripCount(table) - first);
    for (const [offset, own] of used.entries()) {
      if (computeStrip(table, first + offset, edge, row + 1, own)) yield;
    }
    while (row >= 0 && column >= first * STRIP) {
      const strip = Math.floor(column / STRIP);
      const gains = (side: number) => ((used[strip - first]?.[2 * row + side] ?? 0) >>> column) & 1;
      if (row >= bandEnd(table, strip)) row--;
      else if (row < bandStart(table, strip) || !gains(0)) column--;
      else if (!gains(1)) row--;
      else pairs.push([row--, column--]);
    }
  }
  return pairs.reverse();
}

function stripCount({ columns }: Table): number {
  return Math.ceil(columns.exact.length / STRIP);
}

function bandStart({ rows, columns, reach }: Table, strip: number): number {
  return Math.max(0, strip * STRIP - reach - Math.max(0, columns.exact.length - rows.exact.length));
}

function bandEnd({ rows, columns, reach }: Table, strip: number): number {
  return (strip + 1) * STRIP + reach + Math.max(0, rows.exact.length - columns.exact.length);
}

/** Moves `edge` one strip to the right, and says whether it is time to yield. */
function computeStrip(
  table: Table,
  strip: number,
  edge: Uint8Array,
  rowLimit: number,
  steps: Int32Array,
): boolean {
  const [start, end] = [bandStart(table, strip), Math.min(rowLimit, bandEnd(table, strip))];
  toggleMasks(table, strip);
  computeRows(table, start, end, edge, steps);
  toggleMasks(table, strip);
  table.rowsSinceYield += Math.max(0, end - start);
  if (table.rowsSinceYield < ROWS_PER_STEP) return false;
  table.rowsSinceYield = 0;
  return true;
}

function toggleMasks({ columns, masks }: Table, strip: number): void {
  for (const keys of [columns.exact, columns.resource, columns.operation, columns.tool]) {
    for (let bit = 0; bit < Math.min(STRIP, keys.length - strip * STRIP); bit++) {
      const key = keys[strip * STRIP + bit];
      if (key) masks[key] = (masks[key] ?? 0) ^ (1 << bit);
    }
  }
}

/**
 * `edge` holds each row's `down` at the strip's side, with bit k-1 for level k. `steps` receives two
 * integers a row: the cells that gain on their left neighbour, and those that gain on the one above.
 * In the names, the digit is the level: `w` is the weight, `a` across, `d` down of the cell to the
 * left, `g` where a down starts, and `u` and `x` the two inner maxima.
 */
function computeRows(
  { rows: { exact, resource, operation, tool }, masks }: Table,
  start: number,
  end: number,
  edge: Uint8Array,
  steps: Int32Array,
): void {
  let [a1, a2, a3, a4, a5] = [0, 0, 0, 0, 0];
  for (let row = start; row < end; row++) {
    const w5 = masks[exact[row] ?? 0] ?? 0;
    const w4 = w5 | (masks[resource[row] ?? 0] ?? 0);
    const w2 = w4 | (masks[operation[row] ?? 0] ?? 0) | (masks[tool[row] ?? 0] ?? 0);
    const entering = edge[row] ?? 0;
    const flat = ~a1;

    const g5 = flat & w5;
    const d5 = carried(g5, flat, entering >> 4);
    const u5 = w5 | d5;
    const g4 = (flat & w4) | (~a2 & u5);
    const d4 = carried(g4, flat, entering >> 3);
    const u4 = w4 | d4;
    const g3 = (~a2 & u4) | (~a3 & u5);
    const d3 = carried(g3, flat, entering >> 2);
    const u3 = w4 | d3;
    const g2 = (flat & w2) | (~a2 & u3) | (~a3 & u4) | (~a4 & u5);
    const d2 = carried(g2, flat, entering >> 1);
    const g1 = (~a2 & (w2 | d2)) | (~a3 & u3) | (~a4 & u4) | (~a5 & u5);
    const d1 = carried(g1, flat, entering);

    const down = g1 | (flat & d1);
    edge[row] =
      (down >>> 31) |
      (((g2 | (flat & d2)) >>> 31) << 1) |
      (((g3 | (flat & d3)) >>> 31) << 2) |
      (((g4 | (flat & d4)) >>> 31) << 3) |
      (((g5 | (flat & d5)) >>> 31) << 4);

    const x2 = w2 | a2;
    const x3 = w4 | a3;
    const x4 = w4 | a4;
    const x5 = w5 | a5;
    a1 = (~d1 & a1) | (~d2 & x2) | (~d3 & x3) | (~d4 & x4) | (~d5 & x5);
    a2 = (~d1 & x2) | (~d2 & x3) | (~d3 & x4) | (~d4 & x5);
    a3 = (~d1 & x3) | (~d2 & x4) | (~d3 & x5);
    a4 = (~d1 & x4) | (~d2 & x5);
    a5 = ~d1 & x5;
    steps[2 * row] = a1;
    steps[2 * row + 1] = down;
  }
}

/** The cells that a level reaches from their left: it runs along flat cells as a sum's carry does. */
function carried(starts: number, flat: number, entering: number): number {
  const either = starts | flat;
  return ((either + starts + (entering & 1)) | 0) ^ either ^ starts;
}

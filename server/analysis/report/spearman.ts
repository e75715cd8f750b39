import { range, sum } from 'd3-array';

export interface Correlation {
  rho: number;
  /** Two-sided. */
  p: number;
  count: number;
}

/** Spearman's rank correlation. Null when either side does not vary. */
export function spearman(xs: number[], ys: number[]): Correlation | null {
  const [a, b] = [centredRanks(xs), centredRanks(ys)];
  const dot = (u: number[], v: number[]): number => sum(u, (value, index) => value * v[index]!);
  const rho = dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
  if (Number.isNaN(rho) || xs.length < 3) return null;
  return { rho, p: significance(rho, xs.length - 2), count: xs.length };
}

/** Ties share the mean of their ranks. */
function centredRanks(values: number[]): number[] {
  const order = range(values.length).sort((i, j) => values[i]! - values[j]!);
  const ranks = values.map(() => 0);
  for (let first = 0, end = 0; first < order.length; first = end) {
    while (end < order.length && values[order[end]!] === values[order[first]!]) end++;
    for (const index of order.slice(first, end)) ranks[index] = (first + end - order.length) / 2;
  }
  return ranks;
}

/** Student's t test of a correlation, by its finite series in the angle whose sine is |rho|. */
function significance(rho: number, freedom: number): number {
  const sine = Math.min(1, Math.abs(rho));
  const isOdd = freedom % 2 === 1;
  let term = isOdd ? Math.sqrt(1 - sine ** 2) : 1;
  let series = 0;
  for (let power = Number(isOdd); power <= freedom - 2; power += 2) {
    series += term;
    term *= ((1 - sine ** 2) * (power + 1)) / (power + 2);
  }
  return Math.max(
    0,
    1 - (isOdd ? (2 / Math.PI) * (Math.asin(sine) + sine * series) : sine * series),
  );
}

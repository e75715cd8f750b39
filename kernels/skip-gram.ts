// The loops of student2vec; server/analysis/embedding/skip-gram.ts explains them and owns the memory.
// A student's row is `size` floats of input vector v, then `size` floats of output vector u.
// `size` is a multiple of 8. A student's pull is the slope of the log-likelihood along their row.
import { multiply } from './shared/multiply';
import { addProduct, Address, floatAt, intAt, sumLanes } from './shared/vectors';

export { climb } from './shared/adam';

/** e^x for x <= 0, as 2^whole times a Taylor series of the rest. Good to 6 parts in 100,000. */
function exp(x: v128): v128 {
  // The floor keeps products clear of denormal numbers, which are slow.
  const power = f32x4.mul(f32x4.pmax(x, f32x4.splat(-40)), f32x4.splat(<f32>Math.LOG2E));
  // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
  const shifted = f32x4.add(power, f32x4.splat(12582912));
  const rest = f32x4.sub(power, f32x4.sub(shifted, f32x4.splat(12582912)));
  let series = addProduct(f32x4.splat(0.05550411), rest, f32x4.splat(0.00961813));
  series = addProduct(f32x4.splat(0.24022651), rest, series);
  series = addProduct(f32x4.splat(0.69314718), rest, series);
  series = addProduct(f32x4.splat(1), rest, series);
  return i32x4.add(series, i32x4.shl(shifted, 23));
}

/** Adds to each student's mass the number of neighbours that they have in one sentence. */
export function weighSentence(tokens: Address, length: i32, window: i32, masses: Address): void {
  for (let t = 0; t < length; t++) {
    const mass = masses + (intAt(tokens, t) << 3);
    store<f64>(mass, load<f64>(mass) + <f64>(min(t, window) + min(length - 1 - t, window)));
  }
}

/** Counts, for each token of one sentence, the tokens in the window before it. */
export function countSentence(
  tokens: Address,
  length: i32,
  window: i32,
  counts: Address,
  students: i32,
): void {
  for (let t = 1; t < length; t++) {
    const row = counts + ((intAt(tokens, t) * students) << 2);
    const end = tokens + (t << 2);
    for (let at = tokens + (max(0, t - window) << 2); at < end; at += 4) {
      const cell = row + (load<i32>(at) << 2);
      store<u32>(cell, load<u32>(cell) + 1);
    }
  }
}

/** Turns one-way integer counts into two-way float counts, in place. */
export function mirrorCounts(counts: Address, students: i32): void {
  for (let a = 0; a < students; a++) {
    for (let b = 0; b <= a; b++) {
      const ab = counts + ((a * students + b) << 2);
      const ba = counts + ((b * students + a) << 2);
      const both = <f32>load<u32>(ab) + <f32>load<u32>(ba);
      store<f32>(ab, both);
      store<f32>(ba, both);
    }
  }
}

/** Pulls each v by the sum of its neighbours' u, and each u by their v, from the pair counts. */
export function pullByCounts(
  counts: Address,
  students: i32,
  rows: Address,
  pulls: Address,
  size: i32,
): void {
  const half = size << 2;
  const stride = 2 * half;
  for (let a = 0; a < students; a++) {
    for (let part = 0; part < half; part += 16) {
      let inputs = f32x4.splat(0);
      let outputs = inputs;
      let count = counts + ((a * students) << 2);
      for (let row = rows + part; row < rows + students * stride; row += stride, count += 4) {
        const weight = v128.load32_splat(count);
        inputs = addProduct(inputs, weight, v128.load(row));
        outputs = addProduct(outputs, weight, v128.load(row + half));
      }
      v128.store(pulls + a * stride + part, outputs);
      v128.store(pulls + a * stride + part + half, inputs);
    }
  }
}

/**
 * Gives the same sums from the sentences themselves, by sliding a running total along each. Rows are
 * met in no order, so they go 8 floats at a time, each student's beside their sums in one cache line
 * of `scratch`.
 */
export function pullBySliding(
  tokens: Address,
  ends: Address,
  sentences: i32,
  window: i32,
  students: i32,
  rows: Address,
  pulls: Address,
  size: i32,
  scratch: Address,
): void {
  const half = size << 2;
  const stride = 2 * half;
  for (let part = 0; part < stride; part += 32) {
    for (let student = 0, line = scratch; student < students; student++, line += 64) {
      copy(line, rows + student * stride + part, 32);
      v128.store(line, f32x4.splat(0), 32);
      v128.store(line, f32x4.splat(0), 48);
    }
    for (let s = 0, start = 0; s < sentences; start = intAt(ends, s++))
      slide(tokens + (start << 2), tokens + (intAt(ends, s) << 2), window << 2, scratch);
    const opposite = pulls + ((part + half) % stride);
    for (let student = 0; student < students; student++)
      copy(opposite + student * stride, scratch + (student << 6) + 32, 32);
  }
}

/** Along one sentence. `reach` is the window, in bytes of tokens. */
function slide(start: Address, end: Address, reach: i32, lines: Address): void {
  let low = f32x4.splat(0);
  let high = low;
  for (let at = start; at < min(start + reach, end); at += 4) {
    const entering = lines + (load<i32>(at) << 6);
    low = f32x4.add(low, v128.load(entering));
    high = f32x4.add(high, v128.load(entering, 16));
  }
  for (let at = start; at < end; at += 4) {
    if (at + reach < end) {
      const entering = lines + (load<i32>(at + reach) << 6);
      low = f32x4.add(low, v128.load(entering));
      high = f32x4.add(high, v128.load(entering, 16));
    }
    const own = lines + (load<i32>(at) << 6);
    v128.store(own, f32x4.add(v128.load(own, 32), f32x4.sub(low, v128.load(own))), 32);
    v128.store(own, f32x4.add(v128.load(own, 48), f32x4.sub(high, v128.load(own, 16))), 48);
    if (at - reach >= start) {
      const leaving = lines + (load<i32>(at - reach) << 6);
      low = f32x4.sub(low, v128.load(leaving));
      high = f32x4.sub(high, v128.load(leaving, 16));
    }
  }
}

/**
 * Takes from the pulls what the model already expects, under a softmax of each centre over the
 * candidates. Centres go `panel` at a time, so that their odds stay in the cache. With `count` padded
 * to 8, `scratch` holds (3 * size + panel) * count + 2 * size * panel floats.
 */
export function pushBlock(
  centres: Address,
  candidates: Address,
  count: i32,
  masses: Address,
  rows: Address,
  pulls: Address,
  size: i32,
  panel: i32,
  scratch: Address,
): void {
  const half = size << 2;
  const padded = (count + 7) & ~7;
  const line = padded << 2;
  const outputs = scratch;
  const outputsByAxis = outputs + padded * half;
  const pushes = outputsByAxis + padded * half;
  const odds = pushes + padded * half;
  const inputs = odds + panel * line;
  const ownPushes = inputs + panel * half;

  // Padding repeats the last student, and is given no odds.
  for (let b = 0; b < padded; b++) {
    const output = rows + (2 * intAt(candidates, min(b, count - 1)) + 1) * half;
    copy(outputs + b * half, output, half);
    for (let d = 0; d < size; d++)
      store<f32>(outputsByAxis + d * line + (b << 2), floatAt(output, d));
  }

  for (let first = 0; first < count; first += panel) {
    const taken = min(panel, count - first);
    const height = (taken + 3) & ~3;
    for (let c = 0; c < height; c++)
      copy(inputs + c * half, rows + 2 * intAt(centres, min(first + c, count - 1)) * half, half);
    multiply(odds, inputs, half, 4, outputsByAxis, height, size, padded, false);
    for (let c = 0; c < taken; c++)
      softmax(
        odds + c * line,
        count,
        line,
        <f32>load<f64>(masses + (intAt(centres, first + c) << 3)),
      );
    multiply(ownPushes, odds, line, 4, outputs, height, count, size, false);
    multiply(pushes, odds, 4, line, inputs, (count + 3) & ~3, taken, size, first > 0);
    for (let c = 0; c < taken; c++)
      subtract(pulls + 2 * intAt(centres, first + c) * half, ownPushes + c * half, half);
  }

  for (let b = 0; b < count; b++)
    subtract(pulls + (2 * intAt(candidates, b) + 1) * half, pushes + b * half, half);
}

function copy(to: Address, from: Address, bytes: i32): void {
  for (let at = 0; at < bytes; at += 16) v128.store(to + at, v128.load(from + at));
}

function subtract(from: Address, amount: Address, bytes: i32): void {
  for (let at = 0; at < bytes; at += 16)
    v128.store(from + at, f32x4.sub(v128.load(from + at), v128.load(amount + at)));
}

/** Turns a line of `count` log odds into shares of `mass`, in place. */
function softmax(odds: Address, count: i32, line: i32, mass: f32): void {
  const end = odds + line;
  for (let at = odds + (count << 2); at < end; at += 4) store<f32>(at, -Infinity);

  let peak = v128.load(odds);
  for (let at = odds; at < end; at += 32)
    peak = f32x4.pmax(peak, f32x4.pmax(v128.load(at), v128.load(at, 16)));
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 2, 3, 0, 1));
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 1, 0, 3, 2));
  let total = f32x4.splat(0);
  for (let at = odds; at < end; at += 16) {
    const value = exp(f32x4.sub(v128.load(at), peak));
    v128.store(at, value);
    total = f32x4.add(total, value);
  }
  const share = f32x4.splat(mass / sumLanes(total));
  for (let at = odds; at < end; at += 32) {
    v128.store(at, f32x4.mul(v128.load(at), share));
    v128.store(at, f32x4.mul(v128.load(at, 16), share), 16);
  }
}

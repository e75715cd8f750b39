// The loops of the study's predictors. server/analysis/report/ explains them and owns the memory.
// The network's weights are `width` rows of one float per unit, then the units' output weights, then
// the output's bias. `width` is a multiple of 4, and `units` of 8.
import { multiply } from './shared/multiply';
import { addProduct, Address, addTo, floatAt, sumLanes } from './shared/vectors';

export { climb } from './shared/adam';

/** Also leaves each row's activations in `hidden`, which has room for `count` padded to 4. */
export function predict(
  rows: Address,
  count: i32,
  width: i32,
  weights: Address,
  units: i32,
  hidden: Address,
  outputs: Address,
): void {
  const line = units << 2;
  const outputWeights = weights + width * line;
  multiply(hidden, rows, width << 2, 4, weights, (count + 3) & ~3, width, units, false);
  for (let row = 0; row < count; row++, hidden += line) {
    let total = f32x4.splat(0);
    for (let at = 0; at < line; at += 16) {
      const activation = f32x4.pmax(v128.load(hidden + at), f32x4.splat(0));
      v128.store(hidden + at, activation);
      total = addProduct(total, activation, v128.load(outputWeights + at));
    }
    store<f32>(outputs + (row << 2), sumLanes(total) + floatAt(outputWeights, units));
  }
}

/** After `predict` on the same rows: adds to `pulls` the direction in which their squared error falls. */
export function pullTowards(
  targets: Address,
  pulls: Address,
  rows: Address,
  count: i32,
  width: i32,
  weights: Address,
  units: i32,
  hidden: Address,
  outputs: Address,
): void {
  const line = units << 2;
  const outputWeights = weights + width * line;
  const outputPulls = pulls + width * line;
  for (let row = 0; row < count; row++) {
    const miss = floatAt(targets, row) - floatAt(outputs, row);
    store<f32>(outputPulls + line, floatAt(outputPulls, units) + miss);
    for (let at = 0; at < line; at += 16) {
      const activation = v128.load(hidden + row * line + at);
      addTo(outputPulls + at, f32x4.mul(f32x4.splat(miss), activation));
      const blame = f32x4.mul(f32x4.splat(miss), v128.load(outputWeights + at));
      v128.store(hidden + row * line + at, v128.and(blame, f32x4.gt(activation, f32x4.splat(0))));
    }
  }
  multiply(pulls, rows, 4, width << 2, hidden, width, count, units, true);
}

/**
 * Adds the products of each pair of columns to the lower triangle of `sums`, in double precision,
 * which a nearly singular regression needs. `count` is a multiple of 4, and `width` of 2.
 */
export function addGram(rows: Address, count: i32, width: i32, sums: Address): void {
  const line = width << 3;
  for (let row = rows; row < rows + count * line; row += 4 * line) {
    for (let i = 0, sum = sums; i < line; i += 8, sum += line) {
      const a = v128.load64_splat(row + i);
      const b = v128.load64_splat(row + line + i);
      const c = v128.load64_splat(row + 2 * line + i);
      const d = v128.load64_splat(row + 3 * line + i);
      for (let j = 0; j <= i; j += 16) {
        const at = row + j;
        const first = f64x2.add(f64x2.mul(a, v128.load(at)), f64x2.mul(b, v128.load(at + line)));
        const second = f64x2.add(
          f64x2.mul(c, v128.load(at + 2 * line)),
          f64x2.mul(d, v128.load(at + 3 * line)),
        );
        v128.store(sum + j, f64x2.add(v128.load(sum + j), f64x2.add(first, second)));
      }
    }
  }
}

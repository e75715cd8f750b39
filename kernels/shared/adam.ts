import { addProduct, Address, addTo } from './vectors';

/** One step of Adam up the pulls, under a Gaussian prior on the rows. Clears the pulls. */
export function climb(
  rows: Address,
  pulls: Address,
  means: Address,
  squares: Address,
  floats: i32,
  rate: f32,
  prior: f32,
  meanGain: f32,
  squareGain: f32,
  damping: f32,
): void {
  for (let at = 0; at < floats << 2; at += 16) {
    const slope = addProduct(v128.load(pulls + at), f32x4.splat(-prior), v128.load(rows + at));
    v128.store(pulls + at, f32x4.splat(0));
    let mean = v128.load(means + at);
    let square = v128.load(squares + at);
    mean = addProduct(mean, f32x4.splat(meanGain), f32x4.sub(slope, mean));
    square = addProduct(
      square,
      f32x4.splat(squareGain),
      f32x4.sub(f32x4.mul(slope, slope), square),
    );
    v128.store(means + at, mean);
    v128.store(squares + at, square);
    const step = f32x4.div(mean, f32x4.add(f32x4.sqrt(square), f32x4.splat(damping)));
    addTo(rows + at, f32x4.mul(f32x4.splat(rate), step));
  }
}

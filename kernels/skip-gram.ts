// The loops of student2vec; server/analysis/embedding/skip-gram.ts explains them and owns the memory.
// A student's row is `size` floats of input vector v, then `size` floats of output vector u.
// `size` is a multiple of 4. A student's pull is the slope of the log-likelihood along their row.

type Address = i32;

function floatAt(array: Address, index: i32): f32 {
  return load<f32>(array + (index << 2));
}

function intAt(array: Address, index: i32): i32 {
  return load<i32>(array + (index << 2));
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function addTo(address: Address, amount: v128): void {
  v128.store(address, f32x4.add(v128.load(address), amount));
}

function sumLanes(x: v128): f32 {
  const pairs = f32x4.add(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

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

/** Adds the same sums from the sentences themselves, by sliding a running total along each. */
export function pullBySliding(
  tokens: Address,
  ends: Address,
  sentences: i32,
  window: i32,
  rows: Address,
  pulls: Address,
  size: i32,
): void {
  const half = size << 2;
  const stride = 2 * half;
  for (let s = 0, start = 0; s < sentences; start = intAt(ends, s++)) {
    const end = intAt(ends, s);
    const reach = min(window, end - start);
    for (let part = 0; part < half; part += 16) {
      let inputs = f32x4.splat(0);
      let outputs = inputs;
      for (let t = start - reach; t < end; t++) {
        if (t + reach < end) {
          const entering = rows + intAt(tokens, t + reach) * stride + part;
          inputs = f32x4.add(inputs, v128.load(entering));
          outputs = f32x4.add(outputs, v128.load(entering + half));
        }
        if (t < start) continue;
        const own = intAt(tokens, t) * stride + part;
        addTo(pulls + own + half, f32x4.sub(inputs, v128.load(rows + own)));
        addTo(pulls + own, f32x4.sub(outputs, v128.load(rows + own + half)));
        if (t - reach >= start) {
          const leaving = rows + intAt(tokens, t - reach) * stride + part;
          inputs = f32x4.sub(inputs, v128.load(leaving));
          outputs = f32x4.sub(outputs, v128.load(leaving + half));
        }
      }
    }
  }
}

/**
 * Takes from the pulls what the model already expects, under a softmax of each centre over the
 * candidates. `scratch` holds (2 * size + 1) lines of one float per candidate, padded to 4.
 */
export function pushBlock(
  centres: Address,
  candidates: Address,
  count: i32,
  masses: Address,
  rows: Address,
  pulls: Address,
  size: i32,
  scratch: Address,
): void {
  const half = size << 2;
  const line = ((count + 3) & ~3) << 2;
  const outputs = scratch + line;
  const pushes = outputs + size * line;
  memory.fill(outputs, 0, 2 * size * line);
  for (let b = 0; b < count; b++) {
    const output = rows + (2 * intAt(candidates, b) + 1) * half;
    for (let d = 0; d < size; d++) store<f32>(outputs + d * line + (b << 2), floatAt(output, d));
  }

  for (let c = 0; c < count; c++) {
    const centre = intAt(centres, c);
    const input = rows + 2 * centre * half;
    const total = softmax(input, outputs, size, count, line, scratch);
    const share = <f32>load<f64>(masses + (centre << 3)) / total;
    for (let d = 0; d < size; d += 2) {
      const at = d * line;
      pushPair(
        scratch,
        share,
        input + (d << 2),
        pulls + 2 * centre * half + (d << 2),
        outputs + at,
        pushes + at,
        line,
      );
    }
  }

  for (let b = 0; b < count; b++) {
    const pull = pulls + half + 2 * intAt(candidates, b) * half;
    for (let d = 0; d < size; d++) {
      store<f32>(pull + (d << 2), floatAt(pull, d) - floatAt(pushes + d * line, b));
    }
  }
}

/** Writes each candidate's unnormalised probability to `odds`, and returns their sum. */
function softmax(
  input: Address,
  outputs: Address,
  size: i32,
  count: i32,
  line: Address,
  odds: Address,
): f32 {
  for (let d = 0; d < size; d += 4) {
    const v0 = f32x4.splat(floatAt(input, d));
    const v1 = f32x4.splat(floatAt(input, d + 1));
    const v2 = f32x4.splat(floatAt(input, d + 2));
    const v3 = f32x4.splat(floatAt(input, d + 3));
    for (let at = odds, u = outputs + d * line; at < odds + line; at += 16, u += 16) {
      const first = addProduct(f32x4.mul(v0, v128.load(u)), v1, v128.load(u + line));
      const second = addProduct(
        f32x4.mul(v2, v128.load(u + 2 * line)),
        v3,
        v128.load(u + 3 * line),
      );
      if (d == 0) v128.store(at, f32x4.add(first, second));
      else addTo(at, f32x4.add(first, second));
    }
  }
  for (let at = odds + (count << 2); at < odds + line; at += 4) store<f32>(at, -Infinity);

  let peak = v128.load(odds);
  for (let at = odds + 16; at < odds + line; at += 16) peak = f32x4.pmax(peak, v128.load(at));
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 2, 3, 0, 1));
  peak = f32x4.pmax(peak, f32x4.shuffle(peak, peak, 1, 0, 3, 2));
  let total = f32x4.splat(0);
  for (let at = odds; at < odds + line; at += 16) {
    const value = exp(f32x4.sub(v128.load(at), peak));
    v128.store(at, value);
    total = f32x4.add(total, value);
  }
  return sumLanes(total);
}

/** Two coordinates of one centre's push on itself and on every candidate. */
function pushPair(
  odds: Address,
  share: f32,
  input: Address,
  pull: Address,
  outputs: Address,
  pushes: Address,
  line: Address,
): void {
  const v0 = f32x4.splat(share * floatAt(input, 0));
  const v1 = f32x4.splat(share * floatAt(input, 1));
  let mean0 = f32x4.splat(0);
  let mean1 = mean0;
  for (let at = 0; at < line; at += 16) {
    const p = v128.load(odds + at);
    mean0 = addProduct(mean0, p, v128.load(outputs + at));
    mean1 = addProduct(mean1, p, v128.load(outputs + line + at));
    addTo(pushes + at, f32x4.mul(p, v0));
    addTo(pushes + line + at, f32x4.mul(p, v1));
  }
  store<f32>(pull, floatAt(pull, 0) - share * sumLanes(mean0));
  store<f32>(pull + 4, floatAt(pull, 1) - share * sumLanes(mean1));
}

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

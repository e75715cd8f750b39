// Collapsed Gibbs sampling for the state-transition topic model (Jo et al., 2016).
// server/analysis/paths/sampler.ts lays out the memory and sets these globals.

/** Every row of topic counts is 20 floats, five vectors, so that one word takes no inner loop. */
const ROW: usize = 80;

export let seed: u32 = 1;
export let stateCount: i32 = 0;
export let topicCount: i32 = 0;
export let typeCount: i32 = 0;
export let classCount: i32 = 0;
export let weekCount: i32 = 0;
export let vocabularySize: i32 = 0;
export let alpha: f32 = 0;
export let beta: f32 = 0;
export let gamma: f64 = 0;

// What is observed, and what is sampled. All i32.
export let words: usize = 0;
export let weekStarts: usize = 0;
export let weekTypes: usize = 0;
export let classes: usize = 0;
export let isFirst: usize = 0;
export let topics: usize = 0;
export let states: usize = 0;

// Topic counts, as f32 rows. An unused topic's total is infinite, which gives it no weight.
export let wordTopics: usize = 0;
export let topicTotals: usize = 0;
export let stateTopics: usize = 0;
export let weekTopics: usize = 0;
/** For each topic, a row of bit masks that keeps every other. */
export let otherTopics: usize = 0;

// The other counts, as i32.
export let stateTypes: usize = 0;
export let stateWords: usize = 0;
export let stateDocuments: usize = 0;
export let moves: usize = 0;

// Entry n of each f64 table is the log of a(a+1)...(a+n-1), for the prior of a cell or of a row.
export let topicRising: usize = 0;
export let wordsRising: usize = 0;
export let typeRising: usize = 0;
export let documentsRising: usize = 0;
export let stateWeights: usize = 0;

/** The running sum goes down each lane in turn. This is the topic at each place in that order. */
const TOPIC_AT = memory.data<u8>([
  0, 4, 8, 12, 16, 1, 5, 9, 13, 17, 2, 6, 10, 14, 18, 3, 7, 11, 15, 19, 255,
]);

/** Each topic's (A + alpha) / (total + V beta), and the same with one of its words taken out. */
const FACTORS = memory.data(80, 16);
const FACTORS_WITHOUT = memory.data(80, 16);
const USED = memory.data(168, 8);

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

function int(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

function addInt(array: usize, index: i32, amount: i32): void {
  store<i32>(array + ((<usize>index) << 2), int(array, index) + amount);
}

function float(row: usize, index: i32): f32 {
  return load<f32>(row + ((<usize>index) << 2));
}

/** A whole float under 2^23 as an integer, without the checks of a conversion. */
function countIn(row: usize, index: i32): i32 {
  return reinterpret<i32>(float(row, index) + 8388608) & 0x7fffff;
}

function addFloat(row: usize, index: i32, amount: f32): void {
  const at = row + ((<usize>index) << 2);
  store<f32>(at, load<f32>(at) + amount);
}

function logRising(table: usize, from: i32, length: i32): f64 {
  const at = table + ((<usize>from) << 3);
  return load<f64>(at + ((<usize>length) << 3)) - load<f64>(at);
}

function uniform(): f32 {
  let x = seed;
  const draw = <f32>(<i32>(x >> 8)) * <f32>(1.0 / 16777216.0);
  x ^= x << 13;
  x ^= x >> 17;
  seed = x ^ (x << 5);
  return draw;
}

function runningSum(lanes: v128): v128 {
  const zero = f32x4.splat(0);
  const pairs = f32x4.add(lanes, v128.shuffle<f32>(zero, lanes, 3, 4, 5, 6));
  return f32x4.add(pairs, v128.shuffle<f32>(zero, pairs, 2, 3, 4, 5));
}

/** Given the weights summed down each lane, and the draw that is left for it. Rounding may overshoot. */
function topicReached(left: v128, c0: v128, c1: v128, c2: v128, c3: v128, c4: v128): i32 {
  const low = i16x8.narrow_i32x4_s(f32x4.le(c0, left), f32x4.le(c1, left));
  const high = i16x8.narrow_i32x4_s(f32x4.le(c2, left), f32x4.le(c3, left));
  const passed =
    popcnt(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high))) +
    popcnt(i32x4.bitmask(f32x4.le(c4, left)));
  return load<u8>(TOPIC_AT + passed);
}

function divide(count: v128, total: v128): v128 {
  const smoothing = f32x4.splat(beta * <f32>vocabularySize);
  return f32x4.div(f32x4.add(count, f32x4.splat(alpha)), f32x4.add(total, smoothing));
}

/** Brings four topics' factors up to date, from the byte `at` of their rows. */
function refreshFactors(mix: usize, at: usize): void {
  const count = v128.load(mix + at);
  const total = v128.load(topicTotals + at);
  const one = f32x4.splat(1);
  v128.store(FACTORS + at, divide(count, total));
  v128.store(FACTORS_WITHOUT + at, divide(f32x4.sub(count, one), f32x4.sub(total, one)));
}

/** The weights of four topics for a word, with its present topic masked out. */
function weighOthers(row: usize, mask: usize, at: usize, smoothing: v128): v128 {
  const weights = f32x4.mul(v128.load(FACTORS + at), f32x4.add(v128.load(row + at), smoothing));
  return v128.and(weights, v128.load(mask + at));
}

/**
 * Resamples words `from` to `to` of a week. With `ownMix` the week stands alone, as in plain LDA.
 * Most words keep their topic, so that is tried first: it needs no search and changes no count.
 */
export function resampleWords(week: i32, from: i32, to: i32, ownMix: bool): void {
  const weekRow = weekTopics + ROW * week;
  const stateRow = stateTopics + ROW * int(states, week);
  const mix = ownMix ? weekRow : stateRow;
  const smoothing = f32x4.splat(beta);
  for (let at: usize = 0; at < ROW; at += 16) refreshFactors(mix, at);
  for (let i = from; i < to; i++) {
    const row = wordTopics + ROW * int(words, i);
    const old = int(topics, i);
    const mask = otherTopics + ROW * old;
    const c0 = weighOthers(row, mask, 0, smoothing);
    const c1 = f32x4.add(c0, weighOthers(row, mask, 16, smoothing));
    const c2 = f32x4.add(c1, weighOthers(row, mask, 32, smoothing));
    const c3 = f32x4.add(c2, weighOthers(row, mask, 48, smoothing));
    const c4 = f32x4.add(c3, weighOthers(row, mask, 64, smoothing));
    const lanes = runningSum(c4);
    const kept = float(FACTORS_WITHOUT, old) * (float(row, old) - 1 + beta);
    const target = uniform() * (kept + f32x4.extract_lane(lanes, 3)) - kept;
    if (target < 0) continue;

    const left = f32x4.sub(
      f32x4.splat(target),
      v128.shuffle<f32>(f32x4.splat(0), lanes, 3, 4, 5, 6),
    );
    const topic = topicReached(left, c0, c1, c2, c3, c4);
    if (topic >= topicCount) continue;
    addInt(topics, i, topic - old);
    moveWord(row, old, topic);
    moveWord(topicTotals, old, topic);
    moveWord(stateRow, old, topic);
    moveWord(weekRow, old, topic);
    refreshFactors(mix, (old >> 2) << 4);
    refreshFactors(mix, (topic >> 2) << 4);
  }
}

function moveWord(row: usize, from: i32, to: i32): void {
  addFloat(row, from, -1);
  addFloat(row, to, 1);
}

/** Row 0 of `moves` is the start. A move is governed by the class of the week that it leaves. */
function rowLeaving(week: i32, state: i32): i32 {
  return 1 + state * classCount + int(classes, week);
}

function rowEntering(week: i32): i32 {
  return int(isFirst, week) ? 0 : rowLeaving(week - 1, int(states, week - 1));
}

/** Adds (1) or removes (-1) a week's words and documents, and the move into it. */
export function countWeek(week: i32, sign: i32): void {
  const state = int(states, week);
  for (let at: usize = 0; at < ROW; at += 16) {
    const cell = stateTopics + ROW * state + at;
    const own = f32x4.mul(v128.load(weekTopics + ROW * week + at), f32x4.splat(<f32>sign));
    v128.store(cell, f32x4.add(v128.load(cell), own));
  }
  addInt(stateWords, state, sign * (int(weekStarts, week + 1) - int(weekStarts, week)));
  for (let type = 0; type < typeCount; type++) {
    const documents = sign * int(weekTypes, week * typeCount + type);
    addInt(stateTypes, state * typeCount + type, documents);
    addInt(stateDocuments, state, documents);
  }
  addInt(moves, rowEntering(week) * stateCount + state, sign);
}

function countWithMoveOut(week: i32, sign: i32): void {
  countWeek(week, sign);
  if (int(isFirst, week + 1)) return;
  addInt(moves, rowEntering(week + 1) * stateCount + int(states, week + 1), sign);
}

function moveWeight(week: i32, state: i32): f64 {
  const entering = rowEntering(week);
  const weight = gamma + int(moves, entering * stateCount + state);
  if (int(isFirst, week + 1)) return weight;
  const leaving = rowLeaving(week, state);
  const next = int(states, week + 1);
  // When both moves use one row, the move in is already counted as the move out is drawn.
  let total = <i32>(leaving == entering);
  const same = int(moves, leaving * stateCount + next) + (state == next ? total : 0);
  for (let to = 0; to < stateCount; to++) total += int(moves, leaving * stateCount + to);
  return (weight * (gamma + same)) / (gamma * stateCount + total);
}

/** Lists the few topics that a week uses, each with its count, and gives the end of the list. */
function listUsed(week: i32): usize {
  let end = USED;
  for (let topic = 0; topic < topicCount; topic++) {
    const own = countIn(weekTopics + ROW * week, topic);
    store<i32>(end, topic);
    store<i32>(end, own, 4);
    end += own ? 8 : 0;
  }
  return end;
}

/** Writes the log likelihood of a week's topics and documents in each state, and gives the highest. */
function weighEmissions(week: i32): f64 {
  const end = listUsed(week);
  const length = int(weekStarts, week + 1) - int(weekStarts, week);
  const types = weekTypes + 4 * typeCount * week;
  let documents = 0;
  for (let type = 0; type < typeCount; type++) documents += int(types, type);
  let highest = -Infinity;
  for (let state = 0; state < stateCount; state++) {
    let sum = -logRising(wordsRising, int(stateWords, state), length);
    sum -= logRising(documentsRising, int(stateDocuments, state), documents);
    for (let type = 0; type < typeCount; type++) {
      sum += logRising(typeRising, int(stateTypes, state * typeCount + type), int(types, type));
    }
    const mix = stateTopics + ROW * state;
    const table = topicRising;
    for (let at = USED; at < end; at += 8) {
      sum += logRising(table, countIn(mix, load<i32>(at)), load<i32>(at, 4));
    }
    store<f64>(stateWeights + 8 * state, sum);
    highest = select(sum, highest, sum > highest);
  }
  return highest;
}

export function resampleState(week: i32): void {
  countWithMoveOut(week, -1);
  const highest = weighEmissions(week);
  let total: f64 = 0;
  for (let state = 0; state < stateCount; state++) {
    const gap = load<f64>(stateWeights + 8 * state) - highest;
    // Further behind than this, no transition weight brings a state within reach of a draw.
    if (gap > -45) total += Math.exp(gap) * moveWeight(week, state);
    store<f64>(stateWeights + 8 * state, total);
  }
  const target = total * uniform();
  let drawn = 0;
  while (drawn < stateCount - 1 && load<f64>(stateWeights + 8 * drawn) <= target) drawn++;
  addInt(states, week, drawn - int(states, week));
  countWithMoveOut(week, 1);
}

export function sweepWords(ownMix: bool): void {
  for (let week = 0; week < weekCount; week++) {
    resampleWords(week, int(weekStarts, week), int(weekStarts, week + 1), ownMix);
  }
}

export function sweepStates(): void {
  for (let week = 0; week < weekCount; week++) resampleState(week);
}

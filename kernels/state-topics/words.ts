import { addFloat, addInt, float, int, ROW } from './arrays';
import {
  alpha,
  beta,
  otherTopics,
  stateTopics,
  states,
  topicCount,
  topicTotals,
  topics,
  uniform,
  vocabularySize,
  weekCount,
  weekStarts,
  weekTopics,
  wordTopics,
  words,
} from './globals';

/** The running sum goes down each lane in turn. This is the topic at each place in that order. */
const TOPIC_AT = memory.data<u8>([
  0, 4, 8, 12, 16, 1, 5, 9, 13, 17, 2, 6, 10, 14, 18, 3, 7, 11, 15, 19, 255,
]);

/** Each topic's (A + alpha) / (total + V beta), and the same with one of its words taken out. */
const FACTORS = memory.data(80, 16);
const FACTORS_WITHOUT = memory.data(80, 16);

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

export function sweepWords(ownMix: bool): void {
  for (let week = 0; week < weekCount; week++) {
    resampleWords(week, int(weekStarts, week), int(weekStarts, week + 1), ownMix);
  }
}

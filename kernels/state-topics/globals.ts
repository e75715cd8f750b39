/* eslint-disable prefer-const -- server/analysis/paths/sampler.ts lays out the memory and sets these */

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

export function uniform(): f32 {
  let x = seed;
  const draw = <f32>(<i32>(x >> 8)) * <f32>(1.0 / 16777216.0);
  x ^= x << 13;
  x ^= x >> 17;
  seed = x ^ (x << 5);
  return draw;
}

import { addInt, float, int, ROW } from './arrays';
import {
  classCount,
  classes,
  documentsRising,
  gamma,
  isFirst,
  moves,
  stateCount,
  stateDocuments,
  stateTopics,
  stateTypes,
  stateWeights,
  stateWords,
  states,
  topicCount,
  topicRising,
  typeCount,
  typeRising,
  uniform,
  weekCount,
  weekStarts,
  weekTopics,
  weekTypes,
  wordsRising,
} from './globals';

const USED = memory.data(168, 8);

/** A whole float under 2^23 as an integer, without the checks of a conversion. */
function countIn(row: usize, index: i32): i32 {
  return reinterpret<i32>(float(row, index) + 8388608) & 0x7fffff;
}

function logRising(table: usize, from: i32, length: i32): f64 {
  const at = table + ((<usize>from) << 3);
  return load<f64>(at + ((<usize>length) << 3)) - load<f64>(at);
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

export function sweepStates(): void {
  for (let week = 0; week < weekCount; week++) resampleState(week);
}

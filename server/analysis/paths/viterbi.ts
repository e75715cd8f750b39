import { maxIndex, sum } from 'd3-array';
import { rowLeaving, START_ROW } from './model.ts';
import type { Sequence, Tables, EncodedWeek } from './model.ts';

const { log } = Math;

export interface Decoded {
  states: number[];
  logProbability: number;
}

/** Makes a function that finds the likeliest states of a sequence. Unknown words are skipped. */
export function viterbi({ topics, words, types, moves }: Tables): (sequence: Sequence) => Decoded {
  const classes = (moves.length - 1) / topics.length;
  const logMoves = moves.map((row) => row.map(log));
  const logWords = topics.map((mix) =>
    Float64Array.from(words[0]!, (_, word) =>
      log(sum(mix, (share, k) => share * words[k]![word]!)),
    ),
  );
  const emit = (week: EncodedWeek): number[] =>
    logWords.map((ofWord, state) => {
      let total = sum(week.types, (count, type) => count * log(types[state]![type]!));
      for (const word of week.words) total += ofWord[word] ?? 0;
      return total;
    });

  return (sequence) => {
    let best = emit(sequence[0]!).map((emitted, state) => emitted + logMoves[START_ROW]![state]!);
    const cameFrom = sequence.slice(1).map((week, t) => {
      const arrivals = topics.map((_, to) =>
        best.map(
          (score, from) =>
            score + logMoves[rowLeaving(from, sequence[t]!.connection, classes)]![to]!,
        ),
      );
      const sources = arrivals.map((scores) => maxIndex(scores));
      best = emit(week).map((emitted, to) => emitted + arrivals[to]![sources[to]!]!);
      return sources;
    });
    const states = [maxIndex(best)];
    for (const sources of cameFrom.reverse()) states.unshift(sources[states[0]!]!);
    return { states, logProbability: best[states.at(-1)!]! };
  };
}

import { describe, expect, test } from '@jest/globals';
import { cross, greatest, maxIndex, mean, range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import fc from 'fast-check';
import { plantPaths } from '../../bench/planted-paths.ts';
import { setGlobals } from '../../server/analysis/paths/kernel.ts';
import { estimate, logJoint, rowLeaving } from '../../server/analysis/paths/model.ts';
import type { Sequence, Sizes, Tables } from '../../server/analysis/paths/model.ts';
import { Sampler } from '../../server/analysis/paths/sampler.ts';
import { train } from '../../server/analysis/paths/train.ts';
import { viterbi } from '../../server/analysis/paths/viterbi.ts';

function recount(
  sequences: Sequence[],
  sizes: Sizes,
  topics: Iterable<number>,
  states: Iterable<number>,
): Tables {
  const table = (rows: number, width: number) => range(rows).map(() => Array(width).fill(0));
  const counts = {
    topics: table(sizes.states, sizes.topics),
    types: table(sizes.states, sizes.types),
    moves: table(1 + sizes.states * sizes.classes, sizes.states),
    words: table(sizes.topics, sizes.vocabulary),
  };
  const [topicsLeft, statesLeft] = [[...topics], [...states]];
  for (const sequence of sequences) {
    let row = 0;
    for (const week of sequence) {
      const state = statesLeft.shift()!;
      counts.moves[row]![state]++;
      row = rowLeaving(state, week.connection, sizes.classes);
      week.types.forEach((count, type) => (counts.types[state]![type] += count));
      for (const word of week.words) {
        const topic = topicsLeft.shift()!;
        counts.topics[state]![topic]++;
        counts.words[topic]![word]++;
      }
    }
  }
  return counts;
}

/** The share of all uniform numbers for which the kernel draws `wanted`, found by bisection. */
function chanceOf(wanted: number, draw: (uniform: number) => number): number {
  const inside = range(0, 1, 1 / 256).find((uniform) => draw(uniform) === wanted)!;
  const edge = (outside: number) => {
    let near = inside;
    for (let step = 0; step < 26; step++) {
      const middle = (near + outside) / 2;
      if (draw(middle) === wanted) near = middle;
      else outside = middle;
    }
    return near;
  };
  return edge(1) - edge(0);
}

function drawsOf(sampler: Sampler) {
  const [topics, states] = [sampler.topics.slice(), sampler.states.slice()];
  const reset = (uniform: number) => {
    sampler.assignTopics(topics);
    sampler.assignStates(states);
    setGlobals(sampler.kernel, { seed: Math.floor(uniform * 2 ** 32) });
  };
  return {
    state: (week: number) => (uniform: number) => {
      reset(uniform);
      sampler.kernel.resampleState(week);
      return sampler.states[week]!;
    },
    topic: (week: number, word: number) => (uniform: number) => {
      reset(uniform);
      sampler.kernel.resampleWords(week, word, word + 1, false);
      return sampler.topics[word]!;
    },
  };
}

describe('a case worked by enumeration', () => {
  const sizes = { states: 2, topics: 2, types: 2, classes: 2, vocabulary: 3 };
  const x = [
    { connection: 0, types: [1, 0], words: [0, 1] },
    { connection: 0, types: [1, 1], words: [0] },
    { connection: 1, types: [0, 1], words: [2, 2] },
  ];
  const z = [
    { connection: 0, types: [0, 1], words: [2] },
    { connection: 0, types: [1, 0], words: [1] },
  ];
  const worked = () => {
    const sampler = new Sampler([x, z], sizes, randomLcg(1));
    sampler.assignTopics([0, 0, 0, 1, 1, 1, 0]);
    sampler.assignStates([0, 0, 0, 1, 0]);
    return sampler;
  };

  test('has the known joint and conditionals', () => {
    expect(logJoint(worked().counts())).toBeCloseTo(-28.722517, 6);
    const draws = drawsOf(worked());
    expect(chanceOf(0, draws.state(1))).toBeCloseTo(0.967223, 5);
    expect(chanceOf(0, draws.state(3))).toBeCloseTo(0.919936, 5);
    expect(chanceOf(0, draws.topic(0, 1))).toBeCloseTo(0.999324, 5);
  });

  test('has the known likeliest paths, and skips unknown words', () => {
    const decode = viterbi(estimate(worked().counts()));
    expect(decode(x)).toEqual({ states: [0, 0, 0], logProbability: expect.closeTo(-9.119578, 5) });
    expect(decode(z)).toEqual({ states: [1, 0], logProbability: expect.closeTo(-2.5787, 5) });
    expect(decode(z.map((week) => ({ ...week, words: [...week.words, 99] })))).toEqual(decode(z));
  });
});

const smallCases = fc
  .record({
    states: fc.integer({ min: 2, max: 4 }),
    topics: fc.integer({ min: 2, max: 20 }),
    weeks: fc.integer({ min: 1, max: 4 }),
    wordsPerWeek: fc.integer({ min: 1, max: 8 }),
    seed: fc.integer({ min: 1, max: 1e6 }),
  })
  .map(({ states, topics, ...rest }) => {
    const sizes = { states, topics, types: 3, classes: 2, vocabulary: 6 };
    const planted = plantPaths({ sizes, students: 4, ...rest });
    return {
      sizes,
      ...planted,
      sampler: new Sampler(planted.sequences, sizes, randomLcg(rest.seed)),
    };
  });

test('running counts equal a recount', () => {
  fc.assert(
    fc.property(smallCases, ({ sampler, sequences, sizes }) => {
      for (let sweep = 0; sweep < 5; sweep++) {
        sampler.kernel.sweepWords(true);
        sampler.sweep();
      }
      expect(sampler.counts()).toEqual(recount(sequences, sizes, sampler.topics, sampler.states));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('draws follow the ratios of the joint, at every number of topics', () => {
  const GRID = 400;
  fc.assert(
    fc.property(smallCases, ({ sampler, sequences, sizes }) => {
      const [topics, states] = [[...sampler.topics], [...sampler.states]];
      const check = (draw: (uniform: number) => number, tables: Tables[]) => {
        const joints = tables.map((counts) => Math.exp(logJoint(counts) - logJoint(tables[0]!)));
        const drawn = range(GRID).map((i) => draw((i + 0.5) / GRID));
        joints.forEach((joint, value) => {
          const share = drawn.filter((one) => one === value).length / GRID;
          expect(Math.abs(share - joint / sum(joints))).toBeLessThan(1.01 / GRID);
        });
      };
      const draws = drawsOf(sampler);
      check(
        draws.topic(0, 0),
        range(sizes.topics).map((k) => recount(sequences, sizes, topics.with(0, k), states)),
      );
      check(
        draws.state(1),
        range(sizes.states).map((c) => recount(sequences, sizes, topics, states.with(1, c))),
      );
    }),
    { seed: 2, numRuns: 30 },
  );
});

test('Viterbi equals brute force', () => {
  fc.assert(
    fc.property(smallCases, ({ sampler, sequences: [sequence], sizes }) => {
      const model = estimate(sampler.counts());
      const logOf = (path: number[]) =>
        sum(sequence!, (week, t) => {
          const state = path[t]!;
          const row =
            t === 0 ? 0 : rowLeaving(path[t - 1]!, sequence![t - 1]!.connection, sizes.classes);
          return (
            Math.log(model.moves[row]![state]!) +
            sum(week.types, (count, type) => count * Math.log(model.types[state]![type]!)) +
            sum(week.words, (word) =>
              Math.log(sum(model.topics[state]!, (share, k) => share * model.words[k]![word]!)),
            )
          );
        });
      const paths = sequence!.reduce(
        (starts) => cross(starts, range(sizes.states), (start, state) => [...start, state]),
        [[]] as number[][],
      );
      const best = logOf(greatest(paths, logOf)!);
      const { states, logProbability } = viterbi(model)(sequence!);
      expect(logProbability).toBeCloseTo(best, 8);
      expect(logOf(states)).toBeCloseTo(best, 8);
    }),
    { seed: 3, numRuns: 60 },
  );
});

test.each([1, 2, 3])('planted topics, states and transitions are recovered (seed %i)', (seed) => {
  const sizes = { states: 6, topics: 4, types: 4, classes: 2, vocabulary: 300 };
  const mixes = [
    ...range(4).map((own) => range(4).map((topic) => (topic === own ? 0.97 : 0.01))),
    [0.5, 0.5, 0, 0],
    [0, 0, 0.5, 0.5],
  ];
  const planted = plantPaths({ sizes, students: 300, weeks: 10, wordsPerWeek: 30, seed, mixes });
  const sampler = train(planted.sequences, sizes, randomLcg(seed));
  const model = estimate(sampler.counts());
  const distance = (a: number[], b: number[]) => sum(a, (share, i) => Math.abs(share - b[i]!)) / 2;

  const found = [...sampler.states];
  const match = range(sizes.states).map((state) =>
    maxIndex(range(sizes.states), (other) =>
      sum(found, (one, i) => Number(one === other && planted.states[i] === state)),
    ),
  );
  const agreement = mean(found, (state, i) => Number(match[planted.states[i]!] === state))!;
  const topicError = mean(planted.model.words, (words) =>
    Math.min(...model.words.map((other) => distance(words, other))),
  )!;
  const moveError = (classOf: (connection: number) => number) =>
    mean(cross(range(sizes.states), range(sizes.classes)), ([state, connection]) => {
      const learned = model.moves[rowLeaving(match[state]!, classOf(connection), sizes.classes)]!;
      return distance(
        planted.model.moves[rowLeaving(state, connection, sizes.classes)]!,
        match.map((to) => learned[to]!),
      );
    })!;
  expect(agreement).toBeGreaterThan(0.95);
  expect(topicError).toBeLessThan(0.1);
  expect(moveError((connection) => connection)).toBeLessThan(0.1);
  // The other class's rows fit badly, so the dependence on the class was learned.
  expect(moveError((connection) => 1 - connection)).toBeGreaterThan(0.3);
});

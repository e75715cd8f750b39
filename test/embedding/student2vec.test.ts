import { describe, expect, test } from '@jest/globals';
import { range, sum } from 'd3-array';
import fc from 'fast-check';
import { socialityGain, teamRecovery } from '../../bench/embedding-quality.ts';
import { buildCorpus } from '../../server/analysis/embedding/sentences.ts';
import type { Corpus } from '../../server/analysis/embedding/sentences.ts';
import type { Grouping } from '../../server/analysis/embedding/settings.ts';
import { trainSkipGram } from '../../server/analysis/embedding/skip-gram.ts';
import { embedCorpus, embedStudents } from '../../server/analysis/embedding/student2vec.ts';
import { courseAt } from '../../server/course/course.ts';
import { generateEvents } from '../../server/demo/sample/events.ts';
import { useFiles } from '../files/support.ts';

const { courseFrom } = useFiles();
const { exp } = Math;

const ACTIONS: Record<string, string> = {
  V: 'View asset',
  D: 'Deep link asset',
  W: 'Create whiteboard',
  G: 'get_like',
};

/** Each argument is a week, such as "V101 W104". User 900 is an instructor. */
const courseOf = (...weeks: string[]) =>
  courseFrom(
    [
      'user_id,role,action,date',
      ...weeks.flatMap((week, index) =>
        week.split(' ').map((event, hour) => {
          const role = event.endsWith('900') ? 'instructor' : 'student';
          return `${event.slice(1)},${role},${ACTIONS[event[0]!]},${Date.UTC(2016, 1, 1 + 7 * index, hour)}`;
        }),
      ),
    ].join('\n'),
  );

const sentencesOf = ({ tokens, ends }: Corpus) =>
  Array.from(ends, (end, index) => [...tokens.subarray(ends[index - 1] ?? 0, end)]);

async function written(grouping: Grouping, ...weeks: string[]) {
  const corpus = buildCorpus(await courseOf(...weeks), grouping);
  return sentencesOf(corpus).map((sentence) =>
    sentence.map((token) => corpus.ids[token]).join(' '),
  );
}

describe('sentences', () => {
  test("follow the paper's worked example", async () => {
    // The paper prints the first as "101 103", against its own input and rule.
    expect(
      await written('raw', 'V101 W104 V102 W102 W104 V103', 'W102 V103 W101 W104 V101 V102'),
    ).toEqual(['101 102 103', '104 102 104', '102 101 104', '103 101 102']);
  });

  test('are grouped three ways, with runs collapsed, and no staff or recipients', async () => {
    const week = 'V7 V7 V900 V7 D3 G5 W4 V8 W3';
    expect(await written('raw', week)).toEqual(['7 8', '4 3']);
    expect(await written('coded', week)).toEqual(['7 3 8', '4 3']);
    expect(await written('none', week)).toEqual(['7 3 4 8 3']);
  });

  test('give no vector to a student who was only ever alone', async () => {
    expect([...embedStudents(await courseOf('V1 V2 W3', 'V4')).keys()]).toEqual(['1', '2']);
    expect(embedStudents(await courseOf('V1')).size).toBe(0);
  });
});

describe('training', () => {
  const corpusOf = (students: number, sentences: number[][]): Corpus => ({
    ids: range(students).map(String),
    tokens: Int32Array.from(sentences.flat()),
    ends: Int32Array.from(sentences, (_, index) => sentences.slice(0, index + 1).flat().length),
  });

  /** The largest gap between the softmax's probabilities and the shares counted directly. */
  function worstGap(corpus: Corpus, window: number) {
    const counts = corpus.ids.map(() => corpus.ids.map(() => 0));
    for (const sentence of sentencesOf(corpus)) {
      sentence.forEach((a, i) =>
        sentence.forEach((b, j) => {
          if (i !== j && Math.abs(i - j) <= window) counts[a]![b]!++;
        }),
      );
    }
    const { vectors } = trainSkipGram(corpus, { size: 30, window });
    return Math.max(
      ...vectors.flatMap(({ input }, a) => {
        const odds = vectors.map(({ output }) =>
          exp(sum(input, (value, axis) => value * output[axis]!)),
        );
        return odds.map((odd, b) => Math.abs(odd / sum(odds) - counts[a]![b]! / sum(counts[a]!)));
      }),
    );
  }

  test('from pair counts reaches the optimum of the exact softmax', () => {
    const sentences = range(2000).map(
      (index) =>
        [
          [0, 1, 2, 0, 3],
          [4, 2, 4],
          [1, 0],
        ][index % 3]!,
    );
    expect(worstGap(corpusOf(5, sentences), 2)).toBeLessThan(0.01);
  });

  test('from a sliding window gives what pair counts give', () => {
    // A sentence of one token has no pairs, but one more tips the choice of path.
    const sentences = range(16).map((first) => range(7).map((step) => (first + step * step) % 16));
    const padded = (count: number) => corpusOf(16, [...sentences, ...range(count).map(() => [0])]);
    const [sliding, counted] = [15, 16].map((count) =>
      [...embedCorpus(padded(count), { size: 6, window: 3 }).values()].flat(),
    );
    expect(sliding).toEqual(counted!.map((value) => expect.closeTo(value, 2)));
    expect(sliding).not.toEqual(counted);
  });

  test('gives the same finite unit vectors every time, for any size and window', () => {
    const shape = fc.record({
      students: fc.integer({ min: 2, max: 300 }),
      size: fc.integer({ min: 1, max: 20 }),
      window: fc.integer({ min: 1, max: 1000 }),
    });
    fc.assert(
      fc.property(shape, ({ students, ...setting }) => {
        const corpus = corpusOf(students, [range(students), [1, 0, 1]]);
        const [first, second] = [0, 1].map(() => [...embedCorpus(corpus, setting).values()]);
        expect(JSON.stringify(first)).toBe(JSON.stringify(second));
        expect(
          first!.every(
            (vector) =>
              vector.length === setting.size && Math.abs(Math.hypot(...vector) - 1) < 1e-9,
          ),
        ).toBe(true);
      }),
      { seed: 4, numRuns: 25 },
    );
  });

  test.each([
    ['an ordinary class', 60],
    ['a class that is dealt into blocks', 500],
  ])('finds the teams of %s', (_, students) => {
    const { record, lastAt, teamOf } = generateEvents({
      students,
      events: students > 100 ? 40_000 : 30_000,
      teams: 6,
    });
    expect(teamRecovery(embedStudents(courseAt(record, lastAt)), teamOf)).toBeGreaterThan(0.8);
  });

  test('keeps both timing and amount where activity is very uneven', () => {
    const shape = { students: 114, events: 40_000, teams: 6, weekly: true, unevenness: 1.5 };
    const { record, lastAt, teamOf } = generateEvents({ ...shape, seed: 0.13 });
    const course = courseAt(record, lastAt);
    const embedding = embedStudents(course);
    // The plain sum of the input and output vectors scores 0.56.
    expect(teamRecovery(embedding, teamOf)).toBeGreaterThan(0.63);
    expect(socialityGain(embedding, course)).toBeGreaterThan(0.1);
  });
});

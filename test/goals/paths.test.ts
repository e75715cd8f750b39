import { expect, test } from '@jest/globals';
import { cross, range, sum } from 'd3-array';
import { randomLcg } from 'd3-random';
import { corpusOf, OFF_TOPIC } from '../../server/analysis/paths/corpus.ts';
import { learnPaths } from '../../server/analysis/paths/learn.ts';
import type { LearnedPaths } from '../../server/analysis/paths/learn.ts';
import { contentWords } from '../../server/analysis/text/words.ts';
import type { Post } from '../../server/course/record.ts';
import { DAY, WEEK } from '../../server/course/time.ts';
import { courseOf, post, START, student, topic } from '../course/records.ts';

const SUBJECTS = [
  'enzyme protein membrane cell nucleus ribosome'.split(' '),
  'tariff export market price currency inflation'.split(' '),
];

/** Everyone writes on the first subject in even weeks, and on the second in odd ones. */
function forum(students: number, weeks: number, { words = 20, more = [] as Post[] } = {}) {
  const random = randomLcg(1);
  const ids = range(students).map((i) => `s${i}`);
  const posts = cross(ids, range(weeks), (id, week) => {
    const text = range(words)
      .map(() => SUBJECTS[week % 2]![Math.floor(6 * random())])
      .join(' the ');
    return post(`${id}-${week}`, id, START + week * WEEK + DAY, { text: `Thanks Okafor! ${text}` });
  });
  const people = ids.map((id) => student(id, { name: 'Ada Okafor' }));
  return courseOf(START + 60 * WEEK, { people, topics: [topic('t')], posts: [...posts, ...more] });
}

test.each([
  ["Ada's qubits are in two studies of $x^2$, see https://a.example @bo", ['qubit', 'study']],
  ['La química de los océanos', ['química', 'océanos']],
  ['量子计算的基础', ['量子', '计算', '基础']],
  ['Я изучаю химию и физику', ['изучаю', 'химию', 'физику']],
  ['गणित और विज्ञान', ['गणित', 'विज्ञान']],
  ['ภาษาไทยง่าย', ['ภาษา', 'ไทย', 'ง่าย']],
])('finds the content words of %j', (text, words) => {
  expect(contentWords(forum(1, 1), text)).toEqual(words);
});

test('off-topic text becomes one tag, and inactive weeks are dropped', () => {
  const aside = post('aside', 's0', START + 5 * WEEK, {
    text: 'My parrot ate a trombone at the market',
  });
  const { vocabulary, students } = corpusOf(forum(5, 2, { more: [aside] }));
  const { weeks } = students[0]!;
  expect(weeks.map(({ index }) => index)).toEqual([0, 1, 5]);
  expect([...weeks[2]!.words].map((word) => vocabulary[word])).toEqual([OFF_TOPIC]);
  expect(vocabulary.toSorted()).toEqual([OFF_TOPIC, ...SUBJECTS.flat()].toSorted());
});

test('a small class gets few states, named by their subjects, and the same ones each time', () => {
  const paths = learnPaths(forum(10, 4)) as LearnedPaths;
  expect(paths.states.map(({ words }) => words.toSorted()).toSorted()).toEqual(
    SUBJECTS.map((words) => words.toSorted()).toSorted(),
  );
  for (const [state, { next }] of paths.states.entries()) {
    expect(next.S7[1 - state]).toBeGreaterThan(0.95);
    expect(sum(next.S1)).toBeCloseTo(1);
  }
  expect(JSON.parse(JSON.stringify(learnPaths(forum(10, 4))))).toEqual(paths);
});

test('students left out of the fitted sample are decoded', () => {
  const { states, students } = learnPaths(forum(400, 40, { words: 4 })) as LearnedPaths;
  const subjectOf = states.map(({ words }) =>
    SUBJECTS.findIndex((subject) => subject.includes(words[0]!)),
  );
  expect(students).toHaveLength(400);
  expect(
    students
      .flatMap(({ steps }) => steps)
      .filter(({ week, state }) => subjectOf[state] !== week % 2),
  ).toEqual([]);
});

test('says so when there is too little text', () => {
  const textless = courseOf(START, {
    ...forum(30, 1),
    posts: [post('p', 's0', START, { text: '' })],
  });
  expect(learnPaths(textless)).toEqual({ status: 'too-little-text', weeks: 0, words: 0 });
  expect(learnPaths(forum(3, 2))).toMatchObject({ status: 'too-little-text', weeks: 6 });
  expect(learnPaths(courseOf(START, {})).status).toBe('too-little-text');
});

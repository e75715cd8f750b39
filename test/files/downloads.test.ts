import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { strFromU8, unzipSync } from 'fflate';
import Papa from 'papaparse';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { contributionsTo } from '../../server/course/contributions.ts';
import type { Course } from '../../server/course/course.ts';
import { exchangesOf } from '../../server/course/exchanges.ts';
import { peopleById, studentsOf } from '../../server/course/people.ts';
import { mayViewPerson, sectionLimitOf } from '../../server/course/staff-scope.ts';
import { discussionIdOf } from '../../server/course/threads.ts';
import { listAudit } from '../../server/store/audit.ts';
import { markErased } from '../../server/store/entered/erasures.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import { useFiles } from './support.ts';

const { courseFrom } = useFiles();
let stack: Stack;
let course: Course;
let wholeFile: string;
let hiddenIds: string[];

async function download(userId: string, path: string) {
  const headers = { 'Kith-Session': (await stack.launch(userId)).token! };
  const response = await fetch(stack.config.url + path, { headers });
  expect(response.status).toBe(200);
  const bytes = new Uint8Array(await response.arrayBuffer());
  const files = path.includes('.zip') ? unzipSync(bytes) : { posts: bytes };
  return Object.fromEntries(Object.entries(files).map(([name, file]) => [name, strFromU8(file)]));
}

const rowsOf = (text: string) =>
  Papa.parse<Record<string, string>>(text, { header: true, skipEmptyLines: true }).data;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 16, weeks: 4, everyFeature: true } });
  await stack.connect();
  ({ course } = (await loadCourse(await stack.stored()))!);
  wholeFile = (await download(stack.cast.teacher, '/research/posts.csv')).posts!;
  hiddenIds = stack.ordinaryIds.slice(0, 2);
  await (await stack.launch(hiddenIds[0]!)).post('/student/opt-out', { optedOut: 'true' });
  await markErased(stack.school.id, hiddenIds[1]!);
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

test('the posts file gives the same exchanges between posts, and the same participation', async () => {
  const facts = (one: Course) => ({
    students: studentsOf(one).map(({ id, name }) => [id, name]),
    exchanges: exchangesOf(one)
      .filter(({ postId }) => postId !== null)
      .map((exchange) => JSON.stringify(exchange))
      .sort(),
    counts: [...new Set(one.topics.map(discussionIdOf))]
      .flatMap((topicId) =>
        [...contributionsTo(one, { id: topicId })].map(([id, { firstPosts, replies, received }]) =>
          [topicId, id, firstPosts.length, replies.length, received].join(),
        ),
      )
      .sort(),
  });
  expect(facts(course).exchanges.length).toBeGreaterThan(30);
  expect(facts(await courseFrom(wholeFile))).toEqual(facts(course));
});

test('the tables have pseudonyms, no text, and a dictionary that fits them', async () => {
  const files = await download(stack.cast.teacher, '/research/tables.zip');
  const all = Object.values(files).join('\n');
  const secrets = [
    ...course.people.flatMap(({ id, name }) => [id, name]),
    ...course.posts.flatMap(({ id, text }) => [id, text]),
    ...course.topics.flatMap(({ id, title }) => [id, title]),
  ];
  expect(secrets.filter((secret) => secret.length > 11 && all.includes(secret))).toEqual([]);

  const dictionary = rowsOf(files['dictionary.csv']!);
  for (const name of ['students', 'exchanges', 'weeks', 'participation', 'embeddings']) {
    const columns = dictionary.filter(({ file }) => file === `${name}.csv`);
    expect(Object.keys(rowsOf(files[`${name}.csv`]!)[0]!)).toEqual(columns.map((c) => c.column));
  }
  const ids = rowsOf(files['students.csv']!).map((row) => row.student_id);
  const ties = rowsOf(files['exchanges.csv']!).filter((row) => row.from_id && row.to_id);
  expect(ids).toEqual(expect.arrayContaining(ties.flatMap((row) => [row.from_id, row.to_id])));
  const weights = [...files['network.graphml']!.matchAll(/"weight">(\d+)/g)];
  expect(weights.reduce((sum, [, weight]) => sum + Number(weight), 0)).toBe(ties.length);
});

test('both keep to sections, opt-outs and erasures, and are audited', async () => {
  const { limitedTa, teacher } = stack.cast;
  for (const userId of [teacher, limitedTa]) {
    const limit = sectionLimitOf(peopleById(course).get(userId));
    const students = course.people.filter(({ role }) => role === 'student').map(({ id }) => id);
    const shown = students.filter(
      (id) => !hiddenIds.includes(id) && mayViewPerson(course, limit, id),
    );
    const tables = await download(userId, '/research/tables.zip?names=1');
    const { posts } = await download(userId, '/research/posts.csv');
    for (const text of [Object.values(tables).join(), posts!])
      expect(students.filter((id) => text.includes(id))).toEqual(shown);
    const worded = rowsOf(posts!).filter(({ text }) => text);
    const authors = course.posts.filter(({ id }) => worded.some((row) => row.post_id === id));
    expect(
      authors.filter((p) => students.includes(p.authorId!) && !shown.includes(p.authorId!)),
    ).toEqual([]);
    expect(shown.length).toBeGreaterThan(0);
  }
  const entries = await listAudit(stack.school.id, { userId: limitedTa });
  expect(entries.map(({ detail }) => detail)).toEqual(['posts file', 'research tables with names']);
});

import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { randomUUID } from 'node:crypto';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { loadSurvey } from '../../server/actions/published/load.ts';
import { listGoalNotes } from '../../server/store/entered/goal-notes.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import type { Stack } from '../support/stack.ts';
import type { HttpPage, Tab } from '../support/tab.ts';

const FOREIGN = 'Quiero ser ingeniera <b>algún</b> día, cuando termine la carrera.';

let stack: Stack;
let teacher: Tab;

beforeAll(async () => {
  stack = await startStack({ sample: { students: 24, weeks: 6 } });
  teacher = await stack.connect();
});
afterAll(() => stack.stop());
restoreBeforeEach(() => stack);

const loaded = async () => (await loadCourse(await stack.stored()))!;
const firstNote = ({ document }: HttpPage) => document.querySelector('.goals .list > li')!;

async function writeNote(studentId: string, text: string) {
  await (await stack.launch(studentId)).post('/student/notes', { formKey: randomUUID(), text });
  return (await listGoalNotes((await stack.stored()).key, studentId)).at(-1)!.id;
}

test('the Goals page has classes on its first day, in words, with the goal marked', async () => {
  const page = await teacher.get('/goals?show=goal');
  const { students } = (await loaded()).snapshot;
  const setters = students.filter(({ goalClass }) => goalClass === 'setter').length;
  expect(setters).toBeGreaterThan(0);
  expect(page.text).toContain(`${setters} of ${students.length} students`);
  expect(page.text).toContain('Introduce yourself');
  expect(page.text).toContain('correlation');
  expect(page.text).not.toMatch(/\bS[1-7]\b/);
  expect(firstNote(page).querySelector('mark')).not.toBeNull();
});

test('a note in another language comes first for review, and a correction lasts', async () => {
  const { id } = (await loaded()).snapshot.students.find(
    ({ goalClass }) => goalClass !== 'setter',
  )!;
  const note = await writeNote(id, FOREIGN);
  const waiting = firstNote(await teacher.get('/goals'));
  expect(waiting.textContent).toContain(FOREIGN);
  expect(waiting.textContent).toContain('Not in English');

  expect((await teacher.post('/goals/corrections', { note, hasGoal: 'maybe' })).status).toBe(422);
  const saved = await teacher.post('/goals/corrections', { note, hasGoal: 'true' });
  expect(saved.text).toContain('now counts as a goal');
  await stack.sync('full');
  expect((await loaded()).results.get(id)!.goalClass).toBe('setter');
  expect((await teacher.get('/goals?show=review')).text).not.toContain(FOREIGN);
});

test('staff limited to a section see and correct only its notes', async () => {
  const { course } = await loaded();
  const { sectionIds } = course.people.find(({ id }) => id === stack.cast.limitedTa)!;
  const students = course.people.filter(({ id }) => stack.ordinaryIds.includes(id));
  const outsider = students.find((one) => !one.sectionIds.some((id) => sectionIds.includes(id)))!;
  const note = await writeNote(outsider.id, 'My goal is to breed axolotls.');
  const ta = await stack.launch(stack.cast.limitedTa);
  const inSection = (await loaded()).snapshot.students.filter(({ id }) =>
    course.people
      .find((person) => person.id === id)!
      .sectionIds.some((one) => sectionIds.includes(one)),
  );

  expect((await teacher.get('/goals?show=goal')).text).toContain('axolotls');
  const page = await ta.get('/goals?show=goal');
  expect(page.text).not.toContain('axolotls');
  expect(page.text).toContain(`of ${inSection.length} students`);
  expect((await ta.post('/goals/corrections', { note, hasGoal: 'false' })).status).toBe(404);
  expect((await ta.get('/paths')).status).toBe(403);
});

test.each(['/goals', '/paths'])(
  '%s opens Canvas in a new tab, not in Kith’s frame',
  async (path) => {
    const links = [
      ...(await teacher.get(path)).document.querySelectorAll('a[href*=discussion_topics]'),
    ];
    expect(new Set(links.map((link) => link.getAttribute('target')))).toEqual(new Set(['_blank']));
  },
);

test('Learning paths shows each state, and moves with and without a tie', async () => {
  const { course } = await loaded();
  const paths = await loadSurvey(await stack.stored(), 'paths');
  const { document } = await teacher.get('/paths');
  const names = [...document.querySelectorAll('.state h3 bdi')].map((name) => name.textContent);
  expect(paths).toMatchObject({ states: names.map((name) => ({ name })) });
  expect(document.querySelectorAll('svg.moves')).toHaveLength(2);
  const words = [...document.querySelectorAll('.words li')].map((word) => word.textContent);
  const classNames = course.people.flatMap(({ name }) => name.toLowerCase().split(' '));
  expect(words.length).toBeGreaterThan(10);
  expect(words.filter((word) => classNames.includes(word!))).toEqual([]);
});

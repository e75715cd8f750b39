import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { loadCourse } from '../../server/actions/published/load-course.ts';
import { recordFlags } from '../../server/actions/sync/record-flags.ts';
import { judgeFlags } from '../../server/analysis/flags/outcomes.ts';
import { measureParticipation } from '../../server/analysis/participation.ts';
import { courseAt } from '../../server/course/course.ts';
import { DAY, WEEK } from '../../server/course/time.ts';
import { calendarOf } from '../../server/course/weeks.ts';
import { replayView } from '../../server/pages/accuracy/replay.ts';
import {
  readFlagChanges,
  readFlagHistory,
  saveEpisodes,
} from '../../server/store/observed/flag-history.ts';
import { addFollowUp } from '../../server/store/entered/follow-ups.ts';
import { restoreBeforeEach } from '../support/restore.ts';
import { startStack } from '../support/stack.ts';
import { at, IDS, tidyClass } from './courses.ts';

let stack, teacher;

beforeAll(async () => {
  const habits = ['absent', 'absent', 'unanswered'];
  stack = await startStack({
    sample: { students: 30, weeks: 8, plantedShare: 0.3, habits, coursework: false },
  });
  teacher = await stack.connect();
}, 120_000);

afterAll(() => stack?.stop());
restoreBeforeEach(() => stack);

const snapshot = (asOf, kindsById) => ({
  asOf,
  students: Object.entries(kindsById).map(([id, kinds]) => ({
    id,
    flags: kinds.map((kind) => ({ kind })),
  })),
});

test('the record keeps when each flag was raised and cleared, however often a snapshot comes', async () => {
  const first = snapshot(10, { a: ['fading'], b: ['unanswered'] });
  const second = snapshot(20, { a: ['fading', 'one-tie'], b: [], c: ['fading'] });
  await Promise.all([recordFlags('key', first), recordFlags('key', first)]);
  for (const again of [second, second, first]) await recordFlags('key', again);
  expect(await readFlagHistory('key')).toHaveLength(4);
  expect(Object.fromEntries(await readFlagChanges('key', 15, ['a', 'b', 'c']))).toEqual({
    a: { flaggedSince: 10, kindsThen: ['fading'] },
    b: { flaggedSince: null, kindsThen: ['unanswered'] },
    c: { flaggedSince: 20, kindsThen: [] },
  });
});

test('each kind is held against its own outcome, over two weeks of class', () => {
  const record = tidyClass({
    posts: (id, week) => id !== 's1' && week !== 4 && (id !== 's2' || week > 4),
    answers: (id, authorId) => authorId !== 's3' && id !== 's4',
  });
  const raised = [
    ...['s1', 's2'].flatMap((id) => [
      [id, 'never-posted', 3],
      [id, 'fading', 3],
    ]),
    ...['s3', 's4'].flatMap((id) => [
      [id, 'unanswered', 2],
      [id, 'answers-nobody', 2],
    ]),
    ['s5', 'one-tie', 2],
    ['s1', 'fading', 5],
    ['s6', 'fading', 7],
  ].map(([studentId, kind, week]) => ({ studentId, kind, raisedAt: at(week) }));
  const contacts = [
    { studentId: 's3', at: at(3) },
    { studentId: 's4', at: at(7) },
  ];
  const course = courseAt(record, at(8));
  const students = new Map(IDS.map((id) => [id, measureParticipation(course, id)]));
  const known = { calendar: calendarOf(course), asOf: course.asOf, students };
  const rows = judgeFlags(known, raised, contacts).map(
    ({ kind, leftAlone, contacted, waiting }) =>
      `${kind} ${leftAlone.wentOn}/${leftAlone.students} ${contacted.wentOn}/${contacted.students} ${waiting}`,
  );
  expect(rows).toEqual([
    'never-posted 1/2 0/0 0',
    'not-started 0/0 0/0 0',
    'fading 1/2 0/0 1',
    'slipping 0/0 0/0 0',
    'unanswered 0/1 1/1 0',
    'answers-nobody 1/1 0/1 0',
    'one-tie 0/1 0/0 0',
  ]);
});

test.each([
  [2, 'run high'],
  [17, 'as close as chance allows'],
  [40, 'run low'],
])('when %i happen of 20 expected, the replay says "%s"', (isolated, verdict) => {
  const bands = [{ from: 0.1, to: 0.3, cases: 100, meanRisk: 0.2, isolated }];
  expect(replayView({ weeks: [], bands }, null).calibration).toContain(verdict);
});

test('the page opens with the flags really raised, within the reader’s sections', async () => {
  const leadOf = async (tab) =>
    (await tab.get('/accuracy')).document.querySelector('.lead').textContent;
  expect(await leadOf(teacher)).toMatch(/^It is too soon to say: Kith has raised \d+ flags/);

  const stored = await stack.stored();
  const { course } = await loadCourse(stored);
  const absentIds = stack.planted
    .filter(({ kind }) => kind === 'absent')
    .map(({ studentId }) => studentId);
  const raisedAt = course.asOf - 3 * WEEK;
  const flaggedIds = [...absentIds, stack.ordinaryIds[0]];
  await saveEpisodes(
    stored.key,
    flaggedIds.map((studentId) => ({ studentId, kind: 'fading', raisedAt, clearedAt: null })),
  );
  expect(await leadOf(teacher)).toBe(
    'Of the 7 students flagged as fading, 6 then posted nothing for two weeks.',
  );

  const limited = await stack.launch(stack.cast.limitedTa);
  const { sectionIds } = course.people.find(({ id }) => id === stack.cast.limitedTa);
  const visible = course.people.filter(
    ({ id, sectionIds: own }) => flaggedIds.includes(id) && own.includes(sectionIds[0]),
  );
  expect(visible.length).toBeLessThan(7);
  expect(await leadOf(limited)).toMatch(`Of the ${visible.length} student`);
  expect((await limited.get('/accuracy')).text).not.toMatch('replayed');

  await addFollowUp({
    courseKey: stored.key,
    studentId: absentIds[0],
    key: 'k',
    kind: 'contacted',
    at: raisedAt + DAY,
    ...{ until: null, flagKinds: ['fading'], note: '', staffId: stack.cast.teacher, staffName: '' },
  });
  expect(await leadOf(teacher)).toMatch(
    'Of the 6 students flagged as fading and not contacted, 5 then',
  );
  expect((await teacher.get('/accuracy')).text).toMatch(
    /Reconstruction\s*Kith replayed \d past weeks/,
  );
});

import { expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { classifyGoals } from '../../server/analysis/goals/classes.ts';
import { countFavouring } from '../../server/analysis/goals/favouring.ts';
import { notesOf } from '../../server/analysis/goals/notes.ts';
import { compareOutcomes, measureLaterActivity } from '../../server/analysis/goals/outcomes.ts';
import { proposeGoalPrompts } from '../../server/analysis/goals/prompts.ts';
import { measureParticipation } from '../../server/analysis/participation.ts';
import { DEFAULT_SETTINGS } from '../../server/course/settings.ts';
import { DAY, WEEK } from '../../server/course/time.ts';
import { calendarOf } from '../../server/course/weeks.ts';
import { courseOf, post, START, student, topic } from '../course/records.ts';

const GOAL = 'My goal is to become a nurse.';
const NO_GOAL = 'Thanks for the warm welcome.';

const inWeek = (week: number) => START + week * WEEK + DAY;
const note = (authorId: string, week: number, text: string) => ({
  id: `${authorId}${week}`,
  authorId,
  createdAt: inWeek(week),
  text,
});
const reply = (authorId: string, parentId: string, week: number) =>
  post(`${authorId}-${parentId}-${week}`, authorId, inWeek(week) + 1, {
    parentId,
    threadId: parentId,
  });

const record = {
  people: ['ann', 'bo', 'cy'].map((id) => student(id)),
  topics: [topic('t')],
  posts: [post('a', 'ann', inWeek(0)), reply('bo', 'a', 1)],
  goalNotes: [note('ann', 3, NO_GOAL), note('ann', 5, GOAL)],
};

test('classes rise week by week, also when the classmate rises later', () => {
  const goals = classifyGoals(courseOf(inWeek(6), record));
  expect(
    goals
      .get('ann')!
      .weeks.map((week) => week.goalClass[0])
      .join(''),
  ).toBe('bbbppss');
  expect(
    goals
      .get('bo')!
      .weeks.map((week) => week.connectionClass)
      .join(' '),
  ).toBe('S7 S6 S5 S4 S3 S2 S1');
  expect(goals.get('ann')).toMatchObject({ goalClass: 'setter', connectionClass: 'S7' });
});

test("a past week's classes are those that were known then", () => {
  const later = classifyGoals(courseOf(inWeek(6), record));
  for (const week of range(6)) {
    for (const [id, goals] of classifyGoals(courseOf(inWeek(week) + DAY, record))) {
      expect(goals).toMatchObject(later.get(id)!.weeks[week]!);
    }
  }
});

test('a correction wins, in both directions', () => {
  const goalCorrections = [
    { noteId: 'ann3', hasGoal: true, at: inWeek(6) },
    { noteId: 'ann5', hasGoal: false, at: inWeek(6) },
  ];
  const ann = classifyGoals(courseOf(inWeek(6), { ...record, goalCorrections })).get('ann')!;
  expect(ann.notes.map(({ hasGoal }) => hasGoal)).toEqual([true, false]);
  expect(ann.weeks[3]!.goalClass).toBe('setter');
});

test.each([
  ['Introduce yourself', '', true],
  ['Week 1: Introductions', '', true],
  ['Your learning goals', '', true],
  ['Welcome!', 'Tell us about your goals for the term.', true],
  ['Introduction to cells', '', false],
  ['Week 3: Introduction', 'Read the first chapter and discuss.', false],
  ['Writing introductions', 'Post the opening paragraph of your essay.', false],
  ['Sustainable Development Goals', 'What are the goals of the UN?', false],
  ['Goal-setting theory', '', false],
  ['Case study', 'What is your goal for this patient?', false],
])('proposing %j (%j) as a goal prompt: %s', (title, text, proposed) => {
  const topics = [topic('t', {}, { title, text }), topic('own', {}, { title, text, kind: 'open' })];
  expect(proposeGoalPrompts(courseOf(START, { topics }))).toEqual(proposed ? ['t'] : []);
});

test("notes are students' top-level entries in goal prompts, and goal assignments", () => {
  const facts = {
    people: [student('ann'), student('bo'), student('prof', { role: 'staff' })],
    topics: [topic('t', {}, { title: 'Introduce yourself' })],
    posts: [post('a', 'ann', inWeek(0)), reply('bo', 'a', 0), post('p', 'prof', inWeek(0))],
    duties: [
      {
        studentId: 'bo',
        assignmentId: '7',
        dueAt: null,
        excused: false,
        submittedAt: inWeek(0),
        text: GOAL,
      },
    ],
  };
  const idsWith = (settings: object) =>
    notesOf(courseOf(inWeek(1), { ...facts, settings: { ...DEFAULT_SETTINGS, ...settings } })).map(
      ({ id }) => id,
    );
  expect(idsWith({})).toEqual(['a']);
  expect(idsWith({ goalTopicIds: [], goalAssignmentIds: ['7'] })).toEqual(['assignment-7-bo']);
});

const detailsOf = (course) =>
  new Map(
    [...classifyGoals(course)].map(([id, goals]) => [
      id,
      {
        ...goals,
        ...measureParticipation(course, id),
        laterActivity: measureLaterActivity(course).get(id),
      },
    ]),
  );

test.each([
  ['more', (i: number) => i % 20],
  ['less', (i: number) => 20 + ((i + 1) % 20)],
  ['as-chance', (i: number) => (i + 7) % 40],
])('favouring of goal setters is found to be %s', (verdict, answered) => {
  const ids = range(40).map(String);
  const course = courseOf(inWeek(1), {
    people: ids.map((id) => student(id)),
    topics: [topic('t')],
    goalNotes: ids.slice(0, 20).map((id) => note(id, 0, GOAL)),
    posts: ids.flatMap((id, i) => [post(id, id, inWeek(0)), reply(id, String(answered(i + 3)), 0)]),
  });
  const favouring = countFavouring(calendarOf(course), detailsOf(course));
  ids.forEach(favouring.add);
  expect(favouring.result()).toMatchObject({ verdict, pairs: 40, expected: expect.closeTo(20) });
});

test('outcomes count only what came after the ties were read', () => {
  const course = courseOf(inWeek(5), {
    ...record,
    goalNotes: [note('ann', 0, GOAL)],
    posts: [...record.posts, reply('bo', 'a', 4), reply('cy', 'a', 2)],
    duties: [1, 3].map((week) => ({
      studentId: 'bo',
      assignmentId: `${week}`,
      dueAt: null,
      excused: false,
      submittedAt: inWeek(week),
    })),
  });
  expect(compareOutcomes(calendarOf(course), [...detailsOf(course).values()])).toEqual({
    openingWeeks: 2,
    laterWeeks: 4,
    groups: [
      { tie: 'setter', students: 1, weeksStayed: 3, submissions: 1, revisits: 1 },
      { tie: 'nobody', students: 2, weeksStayed: 0.5, submissions: 0, revisits: 0.5 },
    ],
  });
});

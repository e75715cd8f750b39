import { expect, test } from '@jest/globals';
import { mean, range } from 'd3-array';
import fc from 'fast-check';
import { fit } from '../../server/analysis/fit.ts';
import { score } from '../../server/analysis/score.ts';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { courseAt } from '../../server/course/course.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import { asPostsFile, attentionAt } from './courses.ts';

/** A Friday, after the clocks have changed. */
const NOW = Date.parse('2025-06-13T20:00:00Z');
const HABITS = ['fading', 'absent', 'unanswered'];
const WEEKS = 9;

const courses = range(6).map((seed) => {
  const breakWeek = 3 + (seed % 4);
  const options = {
    students: [60, 40, 100][seed % 3],
    weeks: WEEKS + 1,
    plantedShare: 0.05,
    breakWeek,
  };
  const habits = range(3).map((index) => HABITS[(seed + index) % 3]);
  return { ...generateRecord({ seed, now: NOW, habits, ...options }), breakWeek };
});

test.each([
  ['Canvas', (record) => record],
  ['a posts file of prompts', (record) => asPostsFile(record, 'prompts')],
  ['a posts file of entries', (record) => asPostsFile(record, 'entries')],
])(
  'credit courses from %s: most of the planted are flagged within one week of class, nearly all within two, and few others',
  async (_, reduce) => {
    const [found, foundEarly] = [[], []];
    const othersByWeek = range(WEEKS + 1).map(() => []);
    for (const { record, planted, breakWeek } of courses) {
      const source = await reduce(record);
      const weeks = range(WEEKS + 1).map((week) =>
        attentionAt(source, record.calendar.startAt + week * WEEK),
      );
      for (const { studentId, from } of planted.filter(({ kind }) => HABITS.includes(kind))) {
        // A posts file has no roster, so it cannot show someone who never posted.
        if (!weeks.at(-1).students.has(studentId)) continue;
        const first = Math.round((from - record.calendar.startAt) / WEEK);
        const due = first + 2 + Number(breakWeek >= first && breakWeek < first + 2);
        const soon = first + 1 + Number(breakWeek === first);
        if (soon <= WEEKS) foundEarly.push(Number(weeks[soon].overall.order.includes(studentId)));
        if (due <= WEEKS) found.push(Number(weeks[due].overall.order.includes(studentId)));
      }
      const apart = new Set(
        planted.filter(({ kind }) => kind !== 'late-joiner').map(({ studentId }) => studentId),
      );
      weeks.forEach(({ students }, week) => {
        for (const [id, { flags }] of students)
          if (!apart.has(id)) othersByWeek[week].push(Number(flags.length > 0));
      });
    }
    expect(found.length).toBeGreaterThan(10);
    expect(mean(found)).toBeGreaterThanOrEqual(0.9);
    expect(mean(foundEarly)).toBeGreaterThan(0.5);
    for (const others of othersByWeek) expect(mean(others) ?? 0).toBeLessThanOrEqual(0.05);
  },
);

test('risk is low for those taking part in a credit course from week one, and high for those who left', () => {
  const { record, planted } = courses[0];
  const absentId = planted.find(({ kind }) => kind === 'absent').studentId;
  const fadedId = planted.find(({ kind }) => kind === 'fading').studentId;
  for (const days of [3, 10, 30]) {
    const { students } = attentionAt(record, record.calendar.startAt + days * DAY);
    expect(mean(students.values(), ({ risk }) => risk)).toBeLessThan(0.1);
    if (days > 7) expect(students.get(absentId).risk).toBeGreaterThan(0.4);
  }
  expect(attentionAt(record, NOW).students.get(fadedId).risk).toBeGreaterThan(0.5);
});

test('changing anything after the as-of time changes nothing that fit and score give', () => {
  const { record } = generateRecord({
    now: NOW,
    students: 14,
    weeks: 7,
    plantedShare: 0.3,
    turnover: 0.15,
    everyFeature: true,
  });
  const analyse = (source, asOf) => {
    const course = courseAt(source, asOf);
    const models = fit(course, SHIPPED_WEIGHTS);
    return { models, snapshot: score(course, models) };
  };
  const hours = fc.integer({ min: 0, max: 40 * 24 });
  fc.assert(
    fc.property(hours, fc.infiniteStream(fc.nat()), (hoursBack, numbers) => {
      const asOf = NOW - hoursBack * HOUR;
      const draw = (below) => numbers.next().value % below;
      expect(analyse(withAnotherFuture(record, asOf, draw), asOf)).toEqual(analyse(record, asOf));
    }),
    { seed: 4, numRuns: 8 },
  );
});

/** Drops, moves, rewrites and adds rows of every dated kind, all after `asOf`. */
function withAnotherFuture(record, asOf, draw) {
  const later = () => asOf + 1 + draw(2) * draw(3 * WEEK);
  const anyone = () => record.people[draw(record.people.length)].id;
  const anyPost = () => record.posts[draw(record.posts.length)];
  const rewrite = (rows, key, change) => [
    ...rows.filter((row) => row[key] <= asOf),
    ...rows.filter(() => draw(2)).map((row, i) => ({ ...row, ...change(i), [key]: later() })),
  ];
  const people = record.people.map((person) => ({
    ...person,
    visits: person.visits && [...person.visits.filter((at) => at <= asOf), later()],
    enrolments: person.enrolments.map(({ from, to }) => ({
      from: from <= asOf ? from : later(),
      to: to !== null && to <= asOf ? to : [null, later()][draw(2)],
    })),
  }));
  return {
    ...record,
    people: [...people, { ...people.at(-1), id: 'new', enrolments: [{ from: later(), to: null }] }],
    topics: rewrite(record.topics, 'createdAt', (i) => ({ id: `new-${i}` })),
    posts: rewrite(record.posts, 'createdAt', (i) => ({
      id: `new-${i}`,
      authorId: anyone(),
      text: 'My goal is to finish',
    })),
    events: rewrite(record.events, 'at', () => ({ actorId: anyone() })),
    duties: record.duties.map((duty) =>
      (duty.submittedAt ?? Infinity) <= asOf
        ? duty
        : { ...duty, submittedAt: later(), text: 'I aim to pass', score: 1 },
    ),
    goalNotes: [
      { id: 'note', authorId: anyone(), createdAt: later(), text: 'I want to learn mapping.' },
    ],
    goalCorrections: range(20).map(() => ({
      noteId: anyPost().id,
      hasGoal: draw(2) > 0,
      at: later(),
    })),
    dismissals: range(20).map(() => ({
      studentId: anyone(),
      threadId: anyPost().threadId,
      at: later(),
    })),
  };
}

import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DateTime } from 'luxon';
import { isWaiting } from '../../server/course/answers.ts';
import { accessTo, isAssigned } from '../../server/course/audience.ts';
import { exchangesOf } from '../../server/course/exchanges.ts';
import { studentsOf } from '../../server/course/people.ts';
import type { Audience, AudienceRule, Topic } from '../../server/course/record.ts';
import { DEFAULT_SETTINGS } from '../../server/course/settings.ts';
import { linkTo, openingPostId, threadsOf } from '../../server/course/threads.ts';
import { DAY, HOUR, WEEK } from '../../server/course/time.ts';
import { termOf } from '../../server/course/term.ts';
import { weekIndexAt, weeksOf } from '../../server/course/weeks.ts';
import { courseOf, post, START, student, topic } from './records.ts';

describe('who may see a topic', () => {
  const grant = (
    to: AudienceRule['to'],
    opensAt: number | null = null,
    closesAt: number | null = null,
  ) => ({ to, opensAt, closesAt });
  const everyone = { kind: 'everyone' } as const;
  const inGroup = { group: { id: 'g', rootTopicId: 'root' } };

  // Ann is in section s and group g, and has posted. Bob has opened the topic. Cy has dropped.
  const courseWith = (...topics: Topic[]) =>
    courseOf(START, {
      people: [
        student('ann', { sectionIds: ['s'] }),
        student('bob'),
        student('cy', { enrolments: [{ from: 0, to: 1 }] }),
      ],
      groups: [{ id: 'g', name: 'G', setId: 'set', memberIds: ['ann'] }],
      topics,
      posts: [post(openingPostId('t'), 'bob', 0), post('p', 'ann', 1)],
    });

  test.each<[string, Partial<Audience>, Partial<Topic>, string, string]>([
    ['open', {}, {}, 'reply', 'reply'],
    ['a draft, or unresolved', { rules: [] }, {}, 'none', 'none'],
    ['anonymous', {}, { anonymous: true }, 'none', 'none'],
    ['closed', { closed: true }, {}, 'read', 'read'],
    ['not yet open', { rules: [grant(everyone, START + 1)] }, {}, 'none', 'none'],
    ['past its lock date', { rules: [grant(everyone, null, START)] }, {}, 'read', 'read'],
    ['for a section', { rules: [grant({ kind: 'section', id: 's' })] }, {}, 'reply', 'none'],
    ['for a group', { rules: [grant({ kind: 'group', id: 'g' })] }, {}, 'reply', 'none'],
    [
      'with an extension',
      { rules: [grant(everyone, null, 1), grant({ kind: 'students', ids: ['bob'] })] },
      {},
      'read',
      'reply',
    ],
    ["a group's copy", {}, inGroup, 'reply', 'none'],
    ['post-first', { postFirst: true }, {}, 'reply', 'prompt'],
    ['post-first and closed', { postFirst: true, closed: true }, {}, 'read', 'none'],
    ['that could not be read last time', { unconfirmed: true }, {}, 'none', 'none'],
    [
      'with no Reply buttons, where they may still post',
      { unthreaded: true },
      {},
      'reply',
      'reply',
    ],
  ])('%s', (_name, audience, more, ann, bob) => {
    const asked = topic('t', audience, more);
    const answers = ['ann', 'bob', 'cy', 'stranger'].map((id) =>
      accessTo(courseWith(asked), asked, id, START),
    );
    expect(answers).toEqual([ann, bob, 'none', 'none']);
  });

  test("a group discussion's root is only for those without a group", () => {
    const root = topic('root');
    const course = courseWith(root, topic('t', {}, inGroup));
    expect(['ann', 'bob'].map((id) => accessTo(course, root, id, START))).toEqual([
      'none',
      'reply',
    ]);
    expect(studentsOf(course).map((each) => isAssigned(course, root, each, START))).toEqual([
      false,
      true,
    ]);
  });

  test('a topic stays assigned after it has closed or its check has lapsed', () => {
    const old = topic('t', { unconfirmed: true, closed: true, rules: [grant(everyone, 10, 20)] });
    expect(
      [9, 10, START].map((at) => isAssigned(courseWith(old), old, student('ann'), at)),
    ).toEqual([false, true, true]);
  });
});

describe('the term', () => {
  const FIRST = START + DAY;
  const ids = [...'abcdefghijkl'];
  const weekly = ids.flatMap((id, index) =>
    [0, 1, 2, 3, 4, 5, 6, 7].map((week) =>
      post(`${id}${week}`, id, FIRST + week * WEEK + index * HOUR),
    ),
  );
  const termWith = (startAt: number | null, endAt: number | null, more = {}) =>
    termOf(
      courseOf(START + 8 * WEEK, {
        people: ids.map((id) => student(id)),
        posts: weekly,
        calendar: { timeZone: 'UTC', startAt, endAt },
        ...more,
      }),
    );

  test.each<[string, number | null, number | null, number, number | null]>([
    ['sound dates', START, START + 14 * WEEK, START, START + 14 * WEEK],
    ['no dates', null, null, FIRST, null],
    ['an end ten years out', START, START + 520 * WEEK, START, null],
    ["last year's dates", START - 52 * WEEK, START - 38 * WEEK, FIRST, null],
    ["next term's dates", START + 20 * WEEK, null, FIRST, null],
    ['an end that the class has long outlived', START, START + 2 * WEEK, START, null],
    [
      'discussions that begin in mid-term',
      START - 8 * WEEK,
      START + 9 * WEEK,
      START - 8 * WEEK,
      START + 9 * WEEK,
    ],
    ['a class that meets a week early', START + WEEK, null, START + WEEK, null],
  ])('%s', (_name, statedStart, statedEnd, startAt, endAt) => {
    expect(termWith(statedStart, statedEnd)).toEqual({ startAt, endAt });
  });

  test.each([5 * WEEK, 150 * WEEK])('a stray post %i ms early moves nothing', (early) => {
    const posts = [post('stray', 'a', START - early), ...weekly];
    expect(termWith(null, null, { posts }).startAt).toBe(FIRST);
    expect(termWith(START - 150 * WEEK, null, { posts }).startAt).toBe(FIRST);
  });

  test('an earlier class in the same course moves nothing', () => {
    const left = ids.map((id) =>
      student(`old-${id}`, { enrolments: [{ from: 0, to: START - WEEK }] }),
    );
    const posts = [...left.map(({ id }, week) => post(id, id, START - week * WEEK)), ...weekly];
    expect(
      termWith(null, null, { posts, people: [...left, ...ids.map((id) => student(id))] }).startAt,
    ).toBe(FIRST);
  });

  test("the instructor's dates win", () => {
    const settings = { ...DEFAULT_SETTINGS, startAt: START + 3 * WEEK, endAt: START + 4 * WEEK };
    expect(termWith(START, null, { settings })).toEqual({
      startAt: settings.startAt,
      endAt: settings.endAt,
    });
  });

  test('an empty course has one week', () => {
    expect(weeksOf(courseOf(START + DAY, {}))).toEqual([
      { from: START, to: START + WEEK, finished: false, isBreak: false },
    ]);
  });

  test.each([-HOUR, 3 * DAY])('the hours before the first turn are no week, at %i ms', (since) => {
    const startAt = START - 5 * HOUR;
    const course = courseOf(START + since, { settings: { ...DEFAULT_SETTINGS, startAt } });
    expect(weeksOf(course)).toEqual([
      { from: startAt, to: START + WEEK, finished: false, isBreak: false },
    ]);
  });

  test('weeks run from local Monday to Monday without a hole, across clock changes', () => {
    const zones = fc.constantFrom(
      'UTC',
      'America/Denver',
      'Australia/Lord_Howe',
      'Asia/Kathmandu',
      'America/Santiago',
    );
    const property = fc.property(
      zones,
      fc.nat(52 * 7 * 24),
      fc.nat(20 * 7 * 24),
      (timeZone, hoursIn, hoursLong) => {
        const startAt = START + hoursIn * HOUR;
        const course = courseOf(startAt + hoursLong * HOUR, {
          calendar: { timeZone, startAt: null, endAt: null },
          settings: { ...DEFAULT_SETTINGS, startAt },
        });
        const weeks = weeksOf(course);
        const starts = weeks.map(({ from }) =>
          DateTime.fromMillis(from, { zone: timeZone, locale: 'en' }).toFormat('ccc HH:mm'),
        );
        const turns = weeks[0]!.from === startAt ? starts.slice(1) : starts;
        expect(turns.filter((start) => start !== 'Mon 00:00')).toEqual([]);
        expect(weeks[0]!.to - startAt).toBeGreaterThan(DAY);
        expect(weeks.slice(1).map(({ from }) => from)).toEqual(
          weeks.slice(0, -1).map(({ to }) => to),
        );
        const times = [weeks[0]!.from - 1, startAt, course.asOf, weeks.at(-1)!.to];
        expect(times.map((at) => weekIndexAt(course, at))).toEqual([-1, 0, weeks.length - 1, -1]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe('threads and exchanges', () => {
  const reply = (
    id: string,
    authorId: string | null,
    at: number,
    parentId: string,
    mentionIds: string[] = [],
  ) => post(id, authorId, at, { threadId: 'p1', parentId, mentionIds });
  const record = {
    people: [
      student('ann'),
      student('bob'),
      student('cy', { enrolments: [{ from: 0, to: 50 }] }),
      student('prof', { role: 'staff' as const }),
    ],
    topics: [topic('t', {}, { url: 'https://canvas.example.edu/courses/1/discussion_topics/2' })],
    posts: [
      post('p1', 'ann', 10),
      reply('p2', 'prof', 11, 'p1'),
      reply('p3', 'ann', 12, 'p1'),
      reply('p4', 'cy', 20, 'p1', ['ann', 'bob', 'prof']),
      reply('p5', null, 21, 'p4'),
      reply('p6', 'bob', 22, 'p5'),
    ],
    events: [
      { actorId: 'ann', action: 'submit_assignment', at: 30, assetId: 'poster' },
      { actorId: 'cy', action: 'submit_assignment', at: 30, assetId: 'poster' },
      { actorId: 'cy', action: 'asset_comment', at: 31, assetId: 'poster' },
      { actorId: 'bob', action: 'asset_comment', at: 32, assetId: 'poster' },
      { actorId: 'bob', action: 'asset_comment', at: 33, assetId: null },
    ],
  };

  test('an exchange may hide its partner, never involves staff, and outlives a drop', () => {
    const course = courseOf(100, record);
    expect(
      exchangesOf(course).map(({ fromId, kind, toId }) => `${fromId} ${kind} ${toId}`),
    ).toEqual([
      'cy reply ann',
      'cy mention bob',
      'null reply cy',
      'bob reply null',
      'bob comment ann',
      'bob comment cy',
      'bob comment null',
    ]);
    expect(studentsOf(course).map(({ id }) => id)).toEqual(['ann', 'bob']);
  });

  test('as of an earlier time, a later drop and a later reply have not happened', () => {
    const awaits = (asOf: number) => {
      const course = courseOf(asOf, record);
      return isWaiting(course, threadsOf(course).get('p1')!, asOf);
    };
    expect([awaits(19), awaits(20)]).toEqual([true, false]);
    expect(studentsOf(courseOf(49, record))).toHaveLength(3);
  });

  test('a link lands on the entry', () => {
    const [asked] = record.topics as [Topic];
    expect(linkTo(asked, record.posts[0]!)).toBe(`${asked.url}?entry_id=p1`);
    expect(linkTo(asked, post(openingPostId('t'), 'ann', 0))).toBe(asked.url);
  });
});

import { describe, expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { outcomeOf, setsAside } from '../../server/actions/follow-ups/rules.ts';
import { measureParticipation } from '../../server/analysis/participation.ts';
import { isAnswered, isWaiting } from '../../server/course/answers.ts';
import { courseAt } from '../../server/course/course.ts';
import { exchangesOf, namedExchangesOf } from '../../server/course/exchanges.ts';
import { studies } from '../../server/course/people.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { cyclesOf } from '../../server/course/turnout.ts';
import { calendarOf } from '../../server/course/weeks.ts';
import { courseOf, post, student, topic } from '../course/records.ts';
import { at, attentionAt, tidyClass } from '../flags/courses.ts';

const reasonsOf = (record, asOf, id) =>
  attentionAt(record, asOf)
    .students.get(id)
    .flags.map(({ reason }) => reason);
const review = (actorId, time) => ({ actorId, action: 'asset_comment', at: time, assetId: null });

describe('exchange', () => {
  test('an anonymous review counts for its writer, and draws no tie', () => {
    const course = courseOf(at(1), { people: [student('ann')], events: [review('ann', at(0))] });
    expect(measureParticipation(course, 'ann').participation).toMatchObject({ posts: 0, given: 1 });
    expect(namedExchangesOf(course)).toEqual([]);
  });

  test.each([
    [5, 5],
    [6, 0],
    [500, 0],
  ])('a post that mentions %i people makes %i', (mentioned, exchanges) => {
    const mentionIds = range(mentioned).map(String);
    const course = courseOf(at(1), {
      people: ['ann', ...mentionIds].map((id) => student(id)),
      topics: [topic('t')],
      posts: [post('p', 'ann', at(0), { mentionIds })],
    });
    expect(exchangesOf(course)).toHaveLength(exchanges);
  });

  test.each([
    ['@Ann Lee, yes', ['lee']],
    ['@Ann, yes', []],
    ['@jose: yes', ['jose']],
    ['@Cy has not written here', []],
    ['write to me@jose.example', []],
  ])('the typed name in "%s" is a mention of %j', (text, ids) => {
    const names = { lee: 'Ann Lee', roe: 'Ann Roe', jose: 'José Paz', cy: 'Cy Young', bo: 'Bo Ek' };
    const course = courseOf(at(1), {
      people: Object.entries(names).map(([id, name]) => student(id, { name })),
      topics: [topic('t')],
      posts: [
        ...['lee', 'roe', 'jose'].map((id) => post(id, id, at(0))),
        post('p', 'bo', at(0, 1), { text }),
      ],
    });
    expect(exchangesOf(course).map(({ toId }) => toId)).toEqual(ids);
  });

  test('a student who is answered by a typed name is not flagged as never answered', () => {
    const record = tidyClass({ answers: (_, authorId) => authorId !== 's3' });
    expect(reasonsOf(record, at(4), 's3')).toEqual([
      'No classmate has replied to any of their 12 posts',
    ]);
    for (const week of range(4))
      record.posts.push(
        post(`typed${week}`, 's9', at(week, 5), { topicId: `w${week}`, text: '@s3 I agree' }),
      );
    expect(reasonsOf(record, at(4), 's3')).toEqual([]);
  });
});

test.each([
  ['a classmate’s reply', 'bo', {}, {}, [true, false]],
  ['an anonymous reply', null, {}, {}, [true, false]],
  ['a deleted reply', null, { deleted: true }, {}, [false, true]],
  ['a staff reply', 'prof', {}, {}, [false, true]],
  ['their own reply', 'ann', {}, {}, [false, true]],
  ['their own reply, in a closed topic', 'ann', {}, { closed: true }, [false, false]],
])('answered and waiting, after %s', (_, authorId, more, audience, expected) => {
  const course = courseOf(at(1), {
    people: [student('ann'), student('bo'), student('prof', { role: 'staff' })],
    topics: [topic('t', audience)],
    posts: [
      post('p', 'ann', at(0)),
      post('r', authorId, at(0, 1), { threadId: 'p', parentId: 'p', ...more }),
    ],
  });
  const thread = threadsOf(course).get('p');
  expect([isAnswered(course, thread.opening), isWaiting(course, thread, at(1))]).toEqual(expected);
});

describe('the calendar', () => {
  test('pages and flags turn the week over when the class does', () => {
    const record = tidyClass();
    for (const one of record.posts) one.createdAt += 4 * DAY;
    const course = courseAt(record, at(6));
    const { weeks } = calendarOf(course);
    const weekOf = ({ createdAt }) => weeks.findIndex(({ to }) => createdAt < to);
    for (const { opening, posts } of threadsOf(course).values())
      expect(weekOf(posts.at(-1))).toBe(weekOf(opening));
    expect(cyclesOf(course).length).toBeGreaterThan(3);
    expect(weeks.map(({ from }) => from)).toEqual(
      expect.arrayContaining(cyclesOf(course).map(({ from }) => from)),
    );
  });

  test.each([
    [3 * DAY - HOUR, false],
    [3 * DAY, true],
    [3.25 * DAY, true],
  ])('%i ms off make a break: %s', (length, isBreak) => {
    const record = tidyClass();
    const pause = { from: at(3), to: at(3) + length };
    // Declared twice, it is no longer.
    const course = courseAt(
      { ...record, settings: { ...record.settings, breaks: [pause, pause] } },
      at(6),
    );
    expect(calendarOf(course).weeks[3].isBreak).toBe(isBreak);
    expect(cyclesOf(course).some(({ from }) => from === at(3))).toBe(!isBreak);
  });
});

describe('reconnected', () => {
  const contact = { kind: 'contacted', studentId: 'ann', at: at(1) };
  const publishedWith = (posts, breaks = []) => {
    const record = tidyClass({ weeks: 0 });
    const course = courseOf(at(6), {
      people: ['ann', 'bo', 'cy'].map((id) => student(id)),
      topics: [topic('t')],
      posts: [
        ...['ann', 'bo', 'cy'].map((id) => post(id, id, at(0))),
        reply('bo', 'ann', at(0, 1)),
        ...posts,
      ],
      settings: { ...record.settings, breaks },
    });
    return { course, overall: { calendar: calendarOf(course) } };
  };
  const outcomeAfter = (flagKinds, posts, breaks) => {
    const published = publishedWith(posts, breaks);
    return outcomeOf(
      published,
      { ...contact, flagKinds },
      measureParticipation(published.course, 'ann'),
    );
  };
  const reply = (authorId, parentId, time = at(2)) =>
    post(`${authorId}-${time}`, authorId, time, { threadId: parentId, parentId });
  const ACTS = {
    mentioned: post('m', 'cy', at(2), { mentionIds: ['ann'] }),
    posts: post('p', 'ann', at(2)),
    'answers their usual partner': reply('ann', 'bo'),
    'answers another': reply('ann', 'cy'),
  };

  test.each([
    [['never-posted'], ['posts', 'answers their usual partner', 'answers another']],
    [['fading'], ['posts', 'answers their usual partner', 'answers another']],
    [[], ['posts', 'answers their usual partner', 'answers another']],
    [['not-started'], ['posts', 'answers their usual partner', 'answers another']],
    [['slipping'], ['answers their usual partner', 'answers another']],
    [['unanswered'], ['mentioned']],
    [['answers-nobody'], ['answers their usual partner', 'answers another']],
    [['one-tie'], ['answers another']],
    [['unanswered', 'answers-nobody'], []],
  ])('flagged %j, it takes one of %j', (kinds, acts) => {
    expect(
      Object.keys(ACTS).filter((act) => outcomeAfter(kinds, [ACTS[act]]) === 'reconnected'),
    ).toEqual(acts);
  });

  test('its 14 days, and the time off the list, leave out a break', () => {
    const late = [post('p', 'ann', at(3, 3))];
    const breaks = [{ from: at(2), to: at(3) }];
    expect(outcomeAfter(['fading'], late)).toBe('not-reconnected');
    expect(outcomeAfter(['fading'], late, breaks)).toBe('reconnected');
    const isAside = (now) => setsAside(publishedWith([], breaks), contact, now);
    expect([isAside(at(4) - 1), isAside(at(4))]).toEqual([true, false]);
  });
});

test('a reason counts the same posts as the pages, and no review among them', () => {
  const record = tidyClass({ posts: (id, week) => id !== 's3' || week < 3 });
  record.events.push(review('s3', at(1)));
  expect(reasonsOf(record, at(5), 's3')).toEqual(['Has not posted for 16 days, after 9 posts']);
  expect(measureParticipation(courseAt(record, at(5)), 's3').participation.posts).toBe(9);
});

test('a TA who also studies is a student, and a teacher is not', () => {
  expect(studies({ student: true, ta: true, teacher: true })).toBe(true);
  expect(studies({ student: true, ta: false, teacher: true })).toBe(false);
});

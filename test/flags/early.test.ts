import { describe, expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { emptyRecord } from '../../server/course/record.ts';
import { post, student, topic } from '../course/records.ts';
import { at, attentionAt, reasonsAt, tidyClass } from './courses.ts';

describe('with a requirement', () => {
  /** The first post is due as Wednesday ends, and two replies as Sunday does. */
  function required(habits) {
    const record = tidyClass(habits);
    for (const one of record.topics) {
      const week = Number(/\d+/.exec(one.id)[0]);
      one.assignmentId = null;
      one.checkpoints = { firstPostDueAt: at(week, 3), repliesDueAt: one.dueAt, replies: 2 };
    }
    return record;
  }
  const stopping = { posts: (id, week) => id !== 's3' || week < 3 };

  test('someone has not started as soon as the first deadline passes', () => {
    const record = required({ posts: (id) => id !== 's3' });
    expect(attentionAt(record, at(0, 2.9)).overall.quiet).toMatch(/too early/);
    expect(Object.keys(reasonsAt(record, at(0, 3.1)))).toEqual(['s3 not-started']);
    expect(reasonsAt(record, at(0, 4))).toEqual({
      's3 not-started': 'Has not posted, though a first post was due 1 day ago',
    });
    expect(Object.keys(reasonsAt(record, at(2)))).toEqual(['s3 never-posted']);
  });

  test('a missed first post counts on its own day, until they write again', () => {
    const record = required(stopping);
    expect(reasonsAt(record, at(3, 2.9))).toEqual({});
    expect(reasonsAt(record, at(3, 3.5))).toEqual({
      's3 slipping':
        'Missed a first post that was due within the last day, after posting in 3 recent weeks',
    });
    record.posts.push(post('late', 's3', at(3, 3.6), { topicId: 'w3' }));
    expect(reasonsAt(record, at(3, 3.7))).toEqual({});
  });

  test.each([
    ['an extension', { checkpoints: { firstPostDueAt: at(3, 6), repliesDueAt: at(4) } }],
    [
      'an excusal',
      { excused: true, checkpoints: { firstPostDueAt: at(3, 3), repliesDueAt: at(4) } },
    ],
  ])('%s is no miss', (_, own) => {
    const record = required(stopping);
    record.topics.find(({ id }) => id === 'w3').assignmentId = 'w3';
    const duty = { studentId: 's3', assignmentId: 'w3', dueAt: null, submittedAt: null };
    record.duties.push({ ...duty, excused: false, ...own });
    expect(reasonsAt(record, at(3, 4))).toEqual({});
  });

  test('an early warning stands, and goes no further, while Kith cannot read everything', () => {
    const record = required({ posts: (id, week) => id !== 's3' || week < 3 });
    expect(Object.keys(reasonsAt(record, at(5)))).toEqual(['s3 fading']);
    const unseen = { from: at(4), to: at(5) };
    record.gaps.push({ source: 'roster', topicId: null, explanation: '', unseen });
    expect(reasonsAt(record, at(5))).toEqual({
      's3 slipping': 'Has not posted for 16 days, after 9 posts',
    });
  });

  test('a silent group’s members have not each missed it', () => {
    const record = required({
      inGroups: () => true,
      posts: (id, week) => week < 3 || Number(id.slice(1)) >= 5,
    });
    expect(reasonsAt(record, at(3, 4))).toEqual({});
  });

  test('too few replies count only where that is rare', () => {
    const short = (ids) => required({ answers: (id, _, week) => week !== 3 || !ids.includes(id) });
    expect(reasonsAt(short(['s3']), at(4, 1))).toEqual({
      's3 slipping': 'Made 0 of 2 required replies, due 1 day ago, after posting in 3 recent weeks',
    });
    expect(reasonsAt(short(['s3', 's8', 's13']), at(4, 1))).toEqual({});
  });
});

describe('where posting is voluntary', () => {
  /** Each week six regulars talk in a ring, and twelve passers-by ask the teacher one question. */
  function askTheTeacher() {
    const record = { ...emptyRecord(), topics: [topic('t', {}, { kind: 'open' })] };
    record.people.push(student('teacher', { role: 'staff' }));
    record.people.push(...range(6).map((index) => student(`r${index}`)));
    const ask = (id, time, answererId) => {
      const key = `${id}-${time}`;
      record.posts.push(
        post(key, id, time),
        post(`re-${key}`, answererId, time + 1000, { threadId: key, parentId: key }),
      );
    };
    for (const week of range(6)) {
      for (const index of range(6)) ask(`r${index}`, at(week, 1 + index), `r${(index + 1) % 6}`);
      for (const index of range(12)) {
        const [id, from] = [`v${week}-${index}`, at(week, 1 + index / 3)];
        record.people.push(student(id, { enrolments: [{ from, to: null }] }));
        ask(id, from, 'teacher');
      }
    }
    return record;
  }

  test('those whose risk stands out are slipping while they can be reached, and lead the list', () => {
    const record = askTheTeacher();
    const { overall, students } = attentionAt(record, at(6));
    const reasons = reasonsAt(record, at(6));
    expect(reasons['v4-0 slipping']).toBe('Posted once, 13 days ago, and no classmate replied');
    // Of the 30 who posted in the last two weeks.
    expect(overall.order).toHaveLength(10);
    expect(overall.order.every((id) => /^v[45]/.test(id))).toBe(true);
    const risks = overall.order.map((id) => students.get(id).risk);
    expect(risks).toEqual(risks.toSorted((a, b) => b - a));
    expect(risks.at(-1)).toBeGreaterThan(0.8);
    expect(students.get('r0').risk).toBeLessThan(0.2);
  });

  test('a week that Kith could not read is not held against them', () => {
    const record = askTheTeacher();
    record.gaps.push({ source: 'topic', topicId: null, explanation: '' });
    expect(attentionAt(record, at(6)).overall.order.filter((id) => id.startsWith('v4'))).toEqual(
      [],
    );
  });
});

test('a first week that only looks finished flags nobody', () => {
  for (const day of [4, 5, 6]) expect(reasonsAt(tidyClass(), at(0, day))).toEqual({});
});

import { describe, expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { attentionList } from '../../server/analysis/flags/list.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { DAY } from '../../server/course/time.ts';
import { post, student, topic } from '../course/records.ts';
import { asPostsFile, at, attentionAt, IDS, reasonsAt, tidyClass } from './courses.ts';

const flaggedAt = (record, asOf) => Object.keys(reasonsAt(record, asOf));
const quietAt = (record, asOf) => attentionAt(record, asOf).overall.quiet;
const personOf = (record, id) => record.people.find((person) => person.id === id);
const topicOf = (record, id) => record.topics.find((one) => one.id === id);
/** s3 writes nothing from the week at index 3. */
const fadingClass = (more = {}) =>
  tidyClass({ posts: (id, week) => id !== 's3' || week < 3, ...more });

describe('each kind', () => {
  test('a connected class has an empty list, on any day, and no excuse for it', () => {
    const record = tidyClass({ inGroups: (week) => week % 3 === 2 });
    for (const day of range(14, 56, 3.3)) {
      expect(attentionAt(record, at(0, day)).overall).toMatchObject({
        order: [],
        silentGroups: [],
        quiet: null,
      });
    }
  });

  test('one missed cycle is slipping, two are fading, and the next post ends both', () => {
    const record = fadingClass();
    expect(flaggedAt(record, at(3, 3))).toEqual([]);
    expect(reasonsAt(record, at(4))).toEqual({
      's3 slipping': 'Has not posted for 9 days, after posting in 3 recent weeks',
    });
    expect(reasonsAt(record, at(5))).toEqual({
      's3 fading': 'Has not posted for 16 days, after 9 posts',
    });
    record.posts.push(post('back', 's3', at(5, 0.5), { topicId: 'w5' }));
    expect(flaggedAt(record, at(5, 1))).toEqual([]);
  });

  describe('in a class that often skips', () => {
    /** Two others skip each week, and s3 stops at the week at index 3. */
    const skipping = (answers) =>
      tidyClass({
        posts: (id, week) =>
          id === 's3' ? week < 3 : ![`s${4 + 2 * week}`, `s${5 + 2 * week}`].includes(id),
        answers,
      });
    const slippingAt = (record) => reasonsAt(record, at(4))['s3 slipping'];

    test('one miss is no flag', () => {
      expect(flaggedAt(skipping(), at(4))).toEqual([]);
    });

    test('unless there is a second sign', () => {
      expect(slippingAt(skipping((id, _, week) => id !== 's3' || week < 2))).toBe(
        'Has not posted for 12 days, and had been answering fewer classmates than usual',
      );
      expect(slippingAt(skipping((_, authorId, week) => authorId !== 's3' || week < 2))).toBe(
        'Has not posted for 9 days, and no classmate has replied to them for 14 days',
      );
      const record = skipping();
      personOf(record, 's3').visits = [at(2, 6)];
      expect(slippingAt(record)).toBe(
        'Has not posted for 9 days, and has not been seen in the course for 8 days',
      );
      personOf(record, 's3').visits.push(at(3, 5));
      expect(slippingAt(record)).toBeUndefined();
    });
  });

  test('week two names those who have not started', () => {
    const record = tidyClass({ posts: (id) => id !== 's3' });
    expect(flaggedAt(record, at(0, 6))).toEqual([]);
    expect(flaggedAt(record, at(1))).toEqual(['s3 not-started']);
    expect(flaggedAt(record, at(2))).toEqual(['s3 never-posted']);
  });

  test('the newly silent come first, then a quiet reader, and the long gone stand apart', () => {
    const record = tidyClass({
      posts: (id, week) => !['s1', 's2'].includes(id) && (id !== 's3' || week < 2),
    });
    personOf(record, 's1').visits = [];
    personOf(record, 's2').visits = [at(3, 5)];
    personOf(record, 's3').visits = [at(1, 4.5)];
    expect(reasonsAt(record, at(4))).toEqual({
      's1 never-posted':
        'Has not posted in 4 weeks of discussion, and has not been seen in the course',
      's2 never-posted':
        'Has not posted in 4 weeks of discussion, but still visits (last seen 2 days ago)',
      's3 fading': 'Has not posted for 16 days, and has not been seen in the course since',
    });
    const { overall, students } = attentionAt(record, at(4));
    expect(overall.order).toEqual(['s3', 's2', 's1']);
    expect(attentionList(overall.order, students, { listLength: 1 })).toEqual({
      listedIds: ['s3'],
      furtherIds: ['s2'],
      longGoneIds: ['s1'],
      kinds: [
        { kind: 'never-posted', studentIds: ['s2', 's1'], listed: 0 },
        { kind: 'fading', studentIds: ['s3'], listed: 1 },
      ],
    });
    expect(attentionList(['s1'], students, record.settings).listedIds).toEqual([]);
  });

  test('someone whom nobody answers has a low risk and a flag, whatever staff reply', () => {
    const record = tidyClass({ answers: (_, authorId) => authorId !== 's3' });
    record.people.push(student('teacher', { role: 'staff' }));
    record.posts.push(post('kind', 'teacher', at(1, 3), { topicId: 'w1', parentId: 'w1-s3' }));
    expect(reasonsAt(record, at(2))).toEqual({
      's3 unanswered': 'No classmate has replied to any of their 6 posts',
    });
    expect(attentionAt(record, at(6)).students.get('s3').risk).toBeLessThan(0.1);
  });

  test.each([
    ['an anonymous reply is an answer', false, []],
    ['a deleted reply is none', true, ['s3 unanswered']],
  ])('%s', (_, deleted, flagged) => {
    const record = tidyClass({ answers: (_, authorId) => authorId !== 's3' });
    record.posts.push(post('gone', null, at(1, 3), { topicId: 'w1', parentId: 'w1-s3', deleted }));
    expect(flaggedAt(record, at(2))).toEqual(flagged);
  });

  test('answering nobody counts only where classmates do answer', () => {
    expect(
      reasonsAt(tidyClass({ answers: (id, _, week) => id !== 's3' || week < 2 }), at(5)),
    ).toEqual({
      's3 answers-nobody': 'None of their last 3 posts replies to a classmate',
    });
    expect(flaggedAt(tidyClass({ answers: () => false }), at(6))).toEqual([]);
  });

  test('one tie is flagged for the student who has no other', () => {
    const record = tidyClass({
      answers: (id, authorId) => ![id, authorId].includes('s3') || [id, authorId].includes('s2'),
    });
    expect(reasonsAt(record, at(5))).toEqual({
      's3 one-tie': 'All 6 of their exchanges in the last 21 days were with one classmate',
    });
  });

  test('a silent group is flagged once, and its members are not', () => {
    const record = tidyClass({
      inGroups: () => true,
      posts: (id, week) => week < 3 || IDS.indexOf(id) >= 5,
    });
    expect(attentionAt(record, at(6)).overall).toMatchObject({
      order: [],
      silentGroups: [
        { groupId: 'g0', reason: 'Nobody in the group has posted in its last 3 discussions' },
      ],
    });
    record.gaps.push(
      ...range(3, 6).map((week) => ({ source: 'topic', topicId: `w${week}-g0`, explanation: '' })),
    );
    expect(attentionAt(record, at(6)).overall).toMatchObject({ order: [], silentGroups: [] });
  });
});

describe('what is not silence', () => {
  const duty = {
    studentId: 's3',
    assignmentId: 'w4',
    dueAt: null,
    excused: false,
    submittedAt: null,
  };
  const others = { kind: 'students', ids: IDS.filter((id) => id !== 's3') };
  test.each([
    ['excused work', (record) => record.duties.push({ ...duty, excused: true })],
    ['an extension', (record) => record.duties.push({ ...duty, dueAt: at(5, 2) })],
    ['a due date that was lifted', (record) => record.duties.push({ ...duty, dueAt: null })],
    [
      'one graded week, where extensions cannot be read',
      (record) => record.gaps.push({ source: 'submissions', topicId: null }),
    ],
    ['work that is not yet due', (record) => (topicOf(record, 'w4').dueAt = at(6))],
    ['work set for others', (record) => (topicOf(record, 'w4').audience.rules[0].to = others)],
    [
      'work done ahead',
      (record) => record.posts.push(post('early', 's3', at(2), { topicId: 'w4' })),
    ],
    ['an unread topic', (record) => record.gaps.push({ source: 'topic', topicId: 'w4' })],
    [
      'an excluded topic',
      (record) => (record.settings = { ...record.settings, excludedTopicIds: ['w4'] }),
    ],
    [
      'a declared break',
      (record) =>
        (record.settings = { ...record.settings, breaks: [{ from: at(4, 2), to: at(5) }] }),
    ],
    ['a student who is never flagged', (record) => record.unflaggedIds.push('s3')],
    ['a dropped student', (record) => (personOf(record, 's3').enrolments[0].to = at(4))],
    [
      'an anonymous week',
      (record) => {
        topicOf(record, 'w4').anonymous = true;
        record.posts = record.posts.filter(({ topicId }) => topicId !== 'w4');
      },
    ],
    [
      'a post in an excluded topic',
      (record) => {
        record.topics.push(topic('cafe'));
        record.settings = { ...record.settings, excludedTopicIds: ['cafe'] };
        record.posts.push(post('chat', 's3', at(4, 1), { topicId: 'cafe' }));
      },
    ],
  ])('%s', (_, change) => {
    const record = tidyClass({ posts: (id, week) => id !== 's3' || week < 4 });
    expect(flaggedAt(record, at(5))).toEqual(['s3 slipping']);
    change(record);
    expect(flaggedAt(record, at(5))).toEqual([]);
  });

  test('only one week is forgiven where extensions cannot be read', () => {
    const record = fadingClass();
    record.gaps.push({ source: 'submissions', topicId: null });
    expect(flaggedAt(record, at(6))).toEqual(['s3 fading']);
  });

  test('a late joiner is judged from their start', () => {
    const record = tidyClass({ posts: (id) => id !== 's3' });
    personOf(record, 's3').enrolments = [{ from: at(3, 4), to: null }];
    expect(flaggedAt(record, at(4, 3))).toEqual([]);
    expect(reasonsAt(record, at(5))).toEqual({
      's3 not-started': 'Has not posted in a week of discussion',
    });
    expect(reasonsAt(record, at(6))).toEqual({
      's3 never-posted': 'Has not posted in 2 weeks of discussion',
    });
  });
});

describe('quiet times', () => {
  test('the first weeks, and a finished course', () => {
    const record = tidyClass({ posts: (id) => id !== 's3' });
    for (const [asOf, why] of [
      [at(-1), /not started/],
      [at(0, 3), /too early/],
      [at(11), /stopped/],
      [at(15), /finished/],
    ]) {
      expect(attentionAt(record, asOf).overall).toMatchObject({
        order: [],
        quiet: expect.stringMatching(why),
      });
    }
  });

  test('an evident break adds no flag and no risk, and hides no earlier flag', () => {
    const record = tidyClass({
      posts: (id, week) => ![4, 5].includes(week) && (id !== 's3' || week < 2),
    });
    for (const asOf of [at(4, 5), at(5), at(6)]) {
      const { overall, students } = attentionAt(record, asOf);
      expect(overall).toMatchObject({ order: ['s3'], quiet: expect.stringMatching(/break/) });
      expect(students.get('s9').risk).toBeLessThan(0.1);
    }
    expect(quietAt(record, at(6, 3))).toBeNull();
  });

  test('where nobody else ever misses, a break does not delay a flag', () => {
    const record = tidyClass({ posts: (id, week) => week !== 4 && (id !== 's3' || week < 5) });
    expect(flaggedAt(record, at(6))).toEqual(['s3 slipping']);
  });

  test('a course that hardly uses discussions', () => {
    const record = tidyClass({
      posts: (id, week) => (IDS.indexOf(id) + 3 * Math.floor(week / 2)) % 20 < 3,
    });
    expect(attentionAt(record, at(8)).overall).toMatchObject({
      order: [],
      quiet: expect.stringMatching(/little use/),
    });
    expect(quietAt({ ...record, posts: [] }, at(8))).toMatch(/little use/);
  });

  test('an empty course', () => {
    expect(attentionAt(emptyRecord(), at(0)).students.size).toBe(0);
  });
});

describe('without due dates', () => {
  test.each([0, 2.3, 4.5])(
    'a class whose week starts %d days after Monday is judged by its own week',
    async (shift) => {
      const record = fadingClass();
      for (const one of record.posts) one.createdAt += shift * DAY;
      const file = await asPostsFile(record, 'entries');
      expect(flaggedAt(file, at(3, 3 + shift))).toEqual([]);
      expect(flaggedAt(file, at(4, 3 + shift))).toEqual(['s3 slipping']);
      expect(flaggedAt(file, at(5, shift))).toEqual(['s3 fading']);
    },
  );

  test('SuiteC’s export shows who stopped and who gets no response', () => {
    const event = (actorId, action, time) => ({ actorId, action, at: time, assetId: null });
    const events = range(6).flatMap((week) =>
      IDS.flatMap((id) => [
        event(id, 'view_asset', at(week, 6)),
        ...(id === 's3' && week >= 3
          ? []
          : [
              event(id, 'add_asset', at(week, 1)),
              ...(id === 's4' ? [] : [event(id, 'get_asset_comment', at(week, 2))]),
              event(id, 'asset_comment', at(week, 3)),
            ]),
      ]),
    );
    const record = { ...emptyRecord(), people: IDS.map((id) => student(id)), events };
    expect(reasonsAt(record, at(6))).toEqual({
      's3 fading': 'Has not posted for 25 days, but still visits (last seen 1 day ago)',
      's4 unanswered': 'No classmate has replied to any of their 12 uploads and comments',
    });
    const { students } = attentionAt(record, at(6));
    expect(students.get('s3').risk).toBeGreaterThan(0.5);
    expect(students.get('s9').risk).toBeLessThan(0.1);
  });
});

import { describe, expect, test } from '@jest/globals';
import { toRows } from '../../server/analysis/columns.ts';
import { tallyDiscussions } from '../../server/analysis/discussions.ts';
import { findQuestions } from '../../server/analysis/questions.ts';
import { questionIn } from '../../server/analysis/text/questions.ts';
import { countWords } from '../../server/analysis/text/tokens.ts';
import { discussionOf, discussionsOf } from '../../server/course/discussions.ts';
import { studentsOf } from '../../server/course/people.ts';
import { currentAmong, nextDeadline, progressOf } from '../../server/course/progress.ts';
import { proposeRule, ruleStatedIn } from '../../server/course/requirement-wording.ts';
import { currentDiscussions, requirementOf } from '../../server/course/requirements.ts';
import { DEFAULT_SETTINGS } from '../../server/course/settings.ts';
import { DAY, HOUR, MINUTE, WEEK } from '../../server/course/time.ts';
import { pickableTopics } from '../../server/pages/settings/view.ts';
import { NOW, useSimulator } from '../canvas/school.ts';
import { courseOf, post, START, student, topic } from '../course/records.ts';
import { complicate, countFromWorld, weeklyTopics } from './world.ts';

const open = useSimulator();

test('on generated courses, every count equals one made from the world', async () => {
  const statuses = new Set();
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    const { course, cast, sync } = open({
      ...{ seed, weeks: 5, daysIntoWeek: seed, checkpoints: seed !== 3 },
      ...{ turnover: 0.15, coursework: false },
    });
    complicate(course, cast.teacher, seed);
    const { facts } = await sync('full');
    const requirementRule = proposeRule(courseOf(NOW, facts));
    const read = courseOf(NOW, { ...facts, settings: { ...DEFAULT_SETTINGS, requirementRule } });
    const results = tallyDiscussions(read);
    for (const root of weeklyTopics(course)) {
      const posts = toRows(results.find(({ id }) => id === root.id)!.posts);
      for (const { id } of studentsOf(read)) {
        const { status, firstPost, replies } = progressOf(read, discussionOf(read, root.id)!, id)!;
        const { received = 0, words = 0 } = posts.find(({ studentId }) => studentId === id) ?? {};
        const counted = { status, firstPostAt: firstPost.doneAt, replies: replies.count };
        const where = { seed, title: root.title, id };
        expect({ ...where, ...counted, received, words }).toEqual({
          ...where,
          ...countFromWorld(root, id, NOW),
        });
        statuses.add(status);
      }
    }
  }
  expect(statuses.size).toBe(5);
});

test.each([
  ['Post by Wednesday, and reply to two classmates by Sunday.', [3, 2, 7]],
  [
    'By Thursday at 11:59 p.m. post your answer. By Sunday, respond to at least 3 of your peers.',
    [4, 3, 7],
  ],
  ['Initial post due Wed 11:59pm\nTwo (2) substantive replies due Sat', [3, 2, 6]],
  ['Reply to a classmate by Sunday. Your own post is due on Friday.', [5, 1, 7]],
  ['Write one response of 200 words, then comment on 2-3 other posts.', [null, 2, null]],
  ['Post once and reply twice.', [null, 2, null]],
  ['Your response is due Tuesday.', [2, 0, null]],
  ['Respond to two of the following questions.', null],
  ['What happened on Bloody Sunday? Give three reasons.', null],
  ['Feel free to reply to two classmates.', null],
])('%j states %j', (text, expected) => {
  const rule = ruleStatedIn(topic('t', {}, { text }));
  expect(rule && [rule.firstPostDay, rule.replies, rule.repliesDay]).toEqual(expected);
});

test('Settings lists discussions by their dates, whatever order a course copy made them in', () => {
  const topics = [
    topic('second', {}, { createdAt: START, dueAt: START + 2 * WEEK }),
    topic('first', {}, { createdAt: START + MINUTE, dueAt: START + WEEK }),
  ];
  const listed = pickableTopics(courseOf(START + DAY, { topics }));
  expect(listed.map(({ id }) => id)).toEqual(['first', 'second']);
});

describe('a rule of Wednesday, and two replies by Sunday', () => {
  const endOfDay = (day: number) => START + day * DAY - MINUTE;
  const requirementRule = { firstPostDay: 3, replies: 2, repliesDay: 7 };
  const settings = { ...DEFAULT_SETTINGS, requirementRule };
  const opening = (opensAt: number) => ({
    rules: [{ to: { kind: 'everyone' as const }, opensAt, closesAt: null }],
  });
  const daysOf = (more, audience = {}, chosen = {}) => {
    const topics = [topic('t', audience, more)];
    const course = courseOf(START + WEEK, { topics, settings: { ...settings, ...chosen } });
    const found = requirementOf(course, discussionOf(course, 't')!);
    const dates = [found?.firstPostDueAt, found?.repliesDueAt];
    return found && dates.map((at) => at && (at + MINUTE - START) / DAY);
  };

  test("takes Canvas's one date for whichever step it is", () => {
    expect(daysOf({ dueAt: endOfDay(7) })).toEqual([3, 7]);
    expect(daysOf({ dueAt: endOfDay(3) })).toEqual([3, 7]);
    expect(daysOf({ dueAt: endOfDay(8) })).toEqual([3, 8]);
    expect(daysOf({ dueAt: endOfDay(7) }, opening(START + 4 * DAY))).toEqual([7, 7]);
  });

  test('covers an undated discussion only if its prompt asks', () => {
    expect(daysOf({ text: 'Ask anything here.' }, opening(START))).toBeNull();
    expect(daysOf({ text: 'Reply to two classmates.' }, opening(START))).toEqual([3, 7]);
    expect(daysOf({ text: 'Reply to two classmates.' })).toEqual([null, null]);
  });

  test("gives way to checkpoints, a discussion's own requirement and exclusion", () => {
    const dueAt = endOfDay(7);
    const dates = { firstPostDueAt: endOfDay(1), replies: 1, repliesDueAt: endOfDay(2) };
    const own = (required) => ({ ownRequirements: [{ discussionId: 't', required, ...dates }] });
    expect(daysOf({ dueAt }, {}, own(true))).toEqual([1, 2]);
    expect(daysOf({ dueAt }, {}, own(false))).toBeNull();
    expect(daysOf({ dueAt, checkpoints: dates }, {}, own(false))).toEqual([1, 2]);
    expect(daysOf({ dueAt }, {}, { excludedTopicIds: ['t'] })).toBeNull();
    const text = 'Post by Wednesday.';
    expect(daysOf({ dueAt, text }, {}, { requirementRule: null })).toBeNull();
  });

  test('what Kith could not read is never missed', () => {
    const graded = topic('t', {}, { dueAt: endOfDay(7), assignmentId: 'a' });
    const duty = { studentId: 's', assignmentId: 'a', excused: false, submittedAt: null };
    const statusIn = (more) => {
      const record = { people: [student('s')], topics: [graded], settings, ...more };
      const course = courseOf(START + 2 * WEEK, record);
      return progressOf(course, discussionOf(course, 't')!, 's')!.status;
    };
    const duties = [{ ...duty, dueAt: endOfDay(7) }];
    expect(statusIn({ duties })).toBe('missed');
    expect(statusIn({ duties: [] })).toBe('due');
    expect(statusIn({ duties: [{ ...duty, dueAt: null }] })).toBe('due');
    expect(statusIn({ duties, gaps: [{ source: 'submissions', topicId: null }] })).toBe('due');
    const gaps = [{ source: 'topic', topicId: 't', explanation: '' }];
    expect(statusIn({ duties, gaps })).toBe('exempt');
  });

  test("the week's discussion is the next one due, though the whole term's are open", () => {
    const topics = [1, 2, 3].map((week) => topic(`w${week}`, {}, { dueAt: endOfDay(7 * week) }));
    const currentOn = (day: number) => {
      const course = courseOf(START + day * DAY, { people: [student('s')], topics, settings });
      const ids = currentDiscussions(course, discussionsOf(course), course.asOf).map(
        ({ id }) => id,
      );
      expect(
        currentAmong(
          course,
          discussionsOf(course).flatMap((one) => progressOf(course, one, 's') ?? []),
          course.asOf,
        ).map(({ topic }) => topic.id),
      ).toEqual(ids);
      return [ids.join(), nextDeadline(course)];
    };
    expect([1, 8, 12, 23, 40].map(currentOn)).toEqual([
      ['w1', START + 3 * DAY],
      ['w2', START + 10 * DAY],
      ['w2', START + 14 * DAY],
      ['w3', null],
      ['', null],
    ]);
  });
});

test.each([
  ['I liked it. Who pays for the roof? What do you think?', 'Who pays for the roof?'],
  ['Is Dr. Lee’s rule, e.g. for rent, still law?', 'Is Dr. Lee’s rule, e.g. for rent, still law?'],
  ['Stuck. What is \\(x^2\\)?', 'What is \\(x^2\\)?'],
  ['So.\nWhat is entropy?', 'What is entropy?'],
  ['我不懂。为什么城市更热？', '为什么城市更热？'],
  ['Rents rose. Thoughts? Does anyone else agree? Am I missing something?', null],
  ['Has anyone else had a similar experience? ¿Qué opinan?', null],
  ['Trees cool a street, right?', null],
  ['See https://example.com/page?x=1 and the talk "Why do cities flood?" today.', null],
  ['What could you reach on foot? I reached a park.', null],
])('%j asks %j', (text, expected) => {
  expect(questionIn(text, 'Go out. What could you reach on foot?')).toBe(expected);
});

test("the class's questions are this week's, alike ones under one number", () => {
  const now = START + 3 * WEEK;
  const ask = (id: string, text: string, more = {}) => post(id, 'a', now - HOUR, { text, ...more });
  const course = courseOf(now, {
    people: [student('a'), student('b'), student('t', { role: 'staff' })],
    topics: [topic('t')],
    posts: [
      ask('old', 'Why do rivers flood?', { createdAt: START }),
      ask('1', 'When is the midterm exam due?'),
      ask('2', 'Why do rivers flood?'),
      ask('3', 'Does anyone know when the midterm exam is?'),
      ask('4', 'What do you think?'),
      ask('5', 'Did your river flood the town?', { authorId: 'b', parentId: '2', threadId: '2' }),
      ask('6', 'Friday.', { authorId: 't', parentId: '3', threadId: '3' }),
    ],
  });
  expect(findQuestions(course).map((one) => [one.postId, one.likeness, one.hasReply])).toEqual([
    ['1', 0, false],
    ['2', 1, true],
    ['3', 0, true],
  ]);
});

test('words are counted with or without spaces, and a picture is none', () => {
  expect(countWords('My street [picture: a wide road]')).toBe(2);
  expect(['', ' two\n\nwords ', 'it’s 10 °C'].map(countWords)).toEqual([0, 2, 3]);
  expect(countWords('为什么城市更热')).toBeGreaterThan(2);
});

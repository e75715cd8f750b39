import { describe, expect, test } from '@jest/globals';
import { range } from 'd3-array';
import { classifyGoals } from '../../server/analysis/goals/classes.ts';
import { reasonInWords } from '../../server/actions/suggestions/reason-words.ts';
import { cardFor } from '../../server/analysis/suggestions/cards/cards.ts';
import { offerContextOf } from '../../server/analysis/suggestions/cards/eligibility.ts';
import { FEATURES } from '../../server/analysis/suggestions/ranking/features.ts';
import {
  promptSuggestion,
  threadSuggestion,
} from '../../server/analysis/suggestions/cards/suggestion.ts';
import { calendarOf } from '../../server/course/weeks.ts';
import { addImpact, joinsOf, noImpact } from '../../server/analysis/suggestions/cards/impact.ts';
import { fitRanking } from '../../server/analysis/suggestions/ranking/model.ts';
import { suggestThreads } from '../../server/analysis/suggestions/suggest.ts';
import { trainRankingWeights } from '../../server/analysis/suggestions/ranking/training.ts';
import weights from '../../server/analysis/suggestions/ranking/weights.json' with { type: 'json' };
import { courseAt } from '../../server/course/course.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { DEFAULT_SETTINGS } from '../../server/course/settings.ts';
import { isWaiting } from '../../server/course/answers.ts';
import { partnerIdsOf } from '../../server/course/exchanges.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { DAY, HOUR, MINUTE } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { groundTruth } from '../../server/demo/truth/ground-truth.ts';
import { mayPost, mayReply } from '../../server/demo/world/access.ts';
import { START, courseOf, post, student, topic } from '../course/records.ts';

const NOW = START + 32 * DAY + 18 * HOUR;

function suggest(course, flaggedIds: string[] = []) {
  const concernFor = (id) => ({
    risk: 0.1,
    flags: flaggedIds.includes(id) ? [{ kind: 'fading' }] : [],
  });
  const attention = { students: new Map(course.people.map(({ id }) => [id, concernFor(id)])) };
  const known = { embedding: new Map(), goals: classifyGoals(course), attention };
  const all = suggestThreads(course, fitRanking(course, weights, known), known);
  const cardsOf = (id) => all.get(id)!.suggested.slice(0, 5);
  const idsOf = (id) => cardsOf(id).map(({ target }) => target.id);
  return {
    all,
    cardsOf,
    idsOf,
    offeredTo: (threadId) => [...all.keys()].filter((id) => idsOf(id).includes(threadId)),
  };
}

/** The first author opens it. */
const thread = (id, authors, { age = DAY, ...more } = {}) =>
  authors.map((author, i) =>
    post(i ? `${id}-${i}` : id, author, NOW - age + i, {
      threadId: id,
      parentId: i ? id : null,
      ...more,
    }),
  );
const ids = (count, prefix = 's') => range(count).map((i) => `${prefix}${i}`);
const small = (people, posts, more = {}) =>
  courseOf(NOW, { people: people.map((id) => student(id)), topics: [topic('t')], posts, ...more });
const goalOf = (authorId, text = 'My goal is to learn statistics.') => ({
  id: `note-${authorId}`,
  authorId,
  createdAt: START,
  text,
});

test('a post that has gone unanswered for over three weeks is no longer offered', () => {
  const posts = [
    ...thread('stale', ['s0'], { age: 25 * DAY }),
    ...thread('answered', ['s0', 's1'], { age: 25 * DAY }),
    ...thread('waiting', ['s0'], { age: 15 * DAY }),
  ];
  expect(
    suggest(small(ids(3), posts))
      .idsOf('s2')
      .sort(),
  ).toEqual(['answered', 'waiting']);
});

test('cards go by the requirement, where Canvas has only the first post’s date', () => {
  // It is Friday. First posts were due on Wednesday, replies are by Sunday, and next week is open.
  const [wednesday, sunday] = [START + 31 * DAY - MINUTE, START + 35 * DAY - MINUTE];
  const requirementRule = { firstPostDay: 3, replies: 2, repliesDay: 7 };
  const course = courseOf(NOW, {
    people: ids(8).map((id) => student(id)),
    topics: [
      topic('now', {}, { dueAt: wednesday }),
      topic('next', {}, { dueAt: wednesday + 7 * DAY }),
    ],
    posts: ['now', 'next'].flatMap((topicId) =>
      ids(7).map((id) => post(`${topicId}-${id}`, id, NOW - 3 * DAY, { topicId })),
    ),
    settings: { ...DEFAULT_SETTINGS, requirementRule },
  });
  const cards = suggest(course).cardsOf('s0').slice(0, 3);
  expect(cards.map(({ target, dueAt }) => [target.id.split('-')[0], dueAt])).toEqual(
    range(3).map(() => ['now', sunday]),
  );
  expect(promptSuggestion(course, 's7', course.topics[1]).dueAt).toBe(wednesday + 7 * DAY);
});

describe('generated credit courses', () => {
  function generate(options) {
    const world = generateWorld({ now: NOW, weeks: 5, coursework: false, ...options });
    const course = courseAt({ ...emptyRecord(), ...groundTruth(world) }, NOW);
    return { world, course, ...suggest(course) };
  }

  test.each([1, 3, 5])(
    'with groups and post-first, %i days into the week, the prompt now due is served',
    (daysIntoWeek) => {
      const { course, all, cardsOf, offeredTo } = generate({
        students: 120,
        groupWeeks: 'all',
        postFirst: true,
        daysIntoWeek,
      });
      const dueAt = Math.min(...course.topics.map((t) => (t.dueAt! > NOW ? t.dueAt! : Infinity)));
      const due = [...threadsOf(course).values()].filter(
        (t) => t.topic.dueAt === dueAt && !t.opening.deleted,
      );
      const isIn = (id) => (t) => t.posts.some(({ authorId }) => authorId === id);
      const served = new Set();
      for (const id of all.keys()) {
        const own = due.find(isIn(id))?.topic;
        const first = cardsOf(id)[0]?.target;
        if (!own)
          expect(
            course.topics.find((t) => first.kind === 'prompt' && t.id === first.id)?.dueAt,
          ).toBe(dueAt);
        const partnerIds = partnerIdsOf(course, id);
        const open = due
          .filter((t) => t.topic === own && !isIn(id)(t))
          .filter((t) => partnerIds.size > 1 || !partnerIds.has(t.opening.authorId))
          .map((t) => t.id);
        if (open.length === 0) continue;
        expect(course.groups.find((g) => g.id === own!.group!.id)!.memberIds).toContain(id);
        for (const { target } of cardsOf(id).slice(0, Math.min(3, open.length)))
          expect(open).toContain(target.id);
        served.add(id);
      }
      // Under post-first, a group's only poster has nobody yet who may read them.
      const waiting = due.filter(
        (t) =>
          isWaiting(course, t, NOW) &&
          due.some((o) => o.topic === t.topic && o.opening.authorId !== t.opening.authorId),
      );
      expect(waiting.filter((t) => offeredTo(t.id).length === 0)).toEqual([]);
      expect(Math.min(served.size, waiting.length)).toBeGreaterThan(3);
    },
  );

  test.each([1, 2, 3])('seed %i: nothing is offered that Canvas would refuse', (seed) => {
    const { world, course, all } = generate({
      seed,
      students: 30,
      everyFeature: true,
      postFirst: seed === 2,
    });
    const offers = [...all].flatMap(([id, { suggested }]) =>
      suggested.map(({ target }) => ({ id, ...target, targetId: target.id, studentId: id })),
    );
    const refused = offers.filter(({ kind, targetId, studentId }) =>
      kind === 'prompt'
        ? !mayPost(world.course.topics.get(targetId)!, studentId)
        : !mayReply(world.course.topics.get(threadsOf(course).get(targetId)!.topic.id)!, studentId),
    );
    expect(refused).toEqual([]);
    expect(offers.length).toBeGreaterThan(100);
  });

  test('the same course gives the same suggestions, and weights can be trained on it or on nothing', () => {
    const { course, all } = generate({ students: 20 });
    expect(suggest(courseAt(course, NOW)).all).toEqual(all);
    expect(trainRankingWeights([course]).age.weight).toBeLessThan(0);
    expect(trainRankingWeights([]).age.weight).toBe(0);
  });
});

test('the blend moves towards what this course does', () => {
  const posts = range(150).flatMap((t) => {
    const long = t % 3 === 0;
    const [opening, ...replies] = thread(
      `p${t}`,
      long ? [`s${t % 29}`, `s${(t + 5) % 29}`, `s${(t + 11) % 29}`] : [`s${t % 29}`],
      { age: (160 - t) * 5 * HOUR, text: 'word '.repeat(long ? 400 : 5) },
    );
    return [
      opening,
      ...replies.map((reply, i) => ({ ...reply, createdAt: reply.createdAt + (i + 1) * DAY })),
    ];
  });
  const { blend } = fitRanking(small(ids(29), posts), weights, {
    embedding: new Map(),
    goals: new Map(),
  });
  expect(blend[FEATURES.indexOf('length')]).toBeGreaterThan(weights.length.weight + 0.2);
});

describe('the constraints', () => {
  const voluntary = [{ ...topic('t'), kind: 'open' }];
  const chatter = (people) =>
    range(12).flatMap((t) =>
      thread(
        `busy${t}`,
        [0, 1, 2].map((i) => people[(3 * t + i) % people.length]),
        { age: HOUR },
      ),
    );

  test('a waiting post goes to two active classmates, and no thread to more than half the class', () => {
    const [active, gone] = [ids(12), ids(8, 'gone')];
    const waiting = active.flatMap((id) => thread(`by-${id}`, [id], { age: 6 * DAY }));
    const course = small(
      [...active, ...gone],
      [...chatter(active), ...waiting, ...thread('old', gone, { age: 25 * DAY })],
    );
    const { offeredTo } = suggest(course);
    for (const { id } of waiting)
      expect(offeredTo(id).filter((s) => active.includes(s)).length).toBeGreaterThanOrEqual(2);
    for (const id of threadsOf(course).keys()) expect(offeredTo(id).length).toBeLessThanOrEqual(10);
  });

  test("when answerers are scarce, a flagged student's post comes first", () => {
    const posts = [
      ...thread('flagged', ['quiet'], { age: 6 * DAY }),
      ...thread('once-answered', ['quiet', 'other'], { age: 20 * DAY, topicId: 'shut' }),
      ...ids(9, 'p').flatMap((id) => thread(id, ['helper'], { topicId: 'shut' })),
      ...ids(9, 'q').flatMap((id) => thread(id, ['other'])),
    ];
    const onlyHelper = {
      rules: [{ to: { kind: 'students', ids: ['helper'] }, opensAt: null, closesAt: null }],
    };
    const course = small(['quiet', 'other', 'helper'], posts, {
      topics: [topic('t', onlyHelper), topic('shut', { closed: true })],
    });
    expect(suggest(course).offeredTo('flagged')).toEqual([]);
    expect(suggest(course, ['quiet']).offeredTo('flagged')).toEqual(['helper']);
  });

  test('an isolated student is invited to a lively thread with a goal setter, and is not told why', () => {
    const people = ids(18);
    const posts = [
      ...chatter(people),
      ...thread('with-setter', ['setter', 'a'], { age: 6 * DAY }),
      ...thread('mine', ['lonely', 's0'], { age: 20 * DAY }),
    ];
    const course = small([...people, 'setter', 'a', 'lonely'], posts, {
      goalNotes: [goalOf('setter')],
      topics: voluntary,
    });
    expect(suggest(course).idsOf('lonely')).not.toContain('with-setter');
    const { cardsOf, idsOf } = suggest(course, ['lonely']);
    expect(idsOf('lonely')).toContain('with-setter');
    expect(
      cardsOf('lonely')
        .map((card) => reasonInWords(cardFor(offerContextOf(course), 'lonely', card)!.reason))
        .join(),
    ).not.toMatch(/goal|flag|risk|isolat/i);
  });

  test('a goal setter is sent to a thread that has none', () => {
    const pair = thread('no-model', ['x', 'y'], { age: 6 * DAY });
    const led = range(8).flatMap((t) => thread(`led${t}`, ['leader', 'x'], { age: HOUR }));
    const withGoals = (...setters) =>
      small(
        ['setter', 'leader', 'x', 'y', ...ids(6)],
        [...pair, ...led, ...thread('own', ['setter', 's0'])],
        {
          topics: voluntary,
          goalNotes: setters.map((id) => goalOf(id)),
          dismissals: [{ studentId: 'leader', threadId: 'no-model', at: 0 }],
        },
      );
    expect(suggest(withGoals('leader')).idsOf('setter')).not.toContain('no-model');
    expect(suggest(withGoals('leader', 'setter')).idsOf('setter')).toContain('no-model');
  });

  test('a student who has never posted is offered the thread that is close to their goal', () => {
    const people = ids(18);
    const course = small(
      [...people, 'new'],
      [
        ...chatter(people),
        ...thread('bees', ['s0', 's1'], {
          age: 15 * DAY,
          text: 'Rooftop beehives and urban pollinators',
        }),
      ],
      { goalNotes: [goalOf('new', 'My goal is to learn how to keep rooftop beehives.')] },
    );
    expect(suggest(course).cardsOf('new')).toContainEqual(
      expect.objectContaining({ target: { kind: 'thread', id: 'bees' }, affinity: 'goal' }),
    );
  });

  test.each([
    ['shares one word with it', 'The view from our rooftop', 2],
    ['is two months old', 'Hello! I keep rooftop beehives', 60],
  ])('a post is not close to a goal if it %s', (_, text, days) => {
    const course = small(['a', 'b', 'new'], thread('x', ['a', 'b'], { age: days * DAY, text }), {
      goalNotes: [goalOf('new', 'My goal is to learn how to keep rooftop beehives.')],
    });
    expect(
      suggest(course)
        .cardsOf('new')
        .map(({ affinity }) => affinity),
    ).toEqual([undefined]);
  });

  test('a card names the subject that its post shares with the reader, until that is edited', () => {
    const courseWith = (text) =>
      small(
        ['me', 'a', 'b'],
        [
          ...thread('mine', ['me'], { text: 'I measured the heat island near my street.' }),
          ...thread('x', ['a', 'b'], { text }),
          ...thread('y', ['b'], { text: 'Buses are late.' }),
        ],
      );
    const course = courseWith('Trees shrink the heat island, and a heat island costs lives.');
    const card = suggest(course)
      .cardsOf('me')
      .find(({ target }) => target.id === 'x')!;
    const reasonIn = (one) => reasonInWords(cardFor(offerContextOf(one), 'me', card)!.reason);
    expect(reasonIn(course)).toBe('Close to what you wrote about “heat island”');
    expect(reasonIn(courseWith('Never mind what I wrote before.'))).not.toContain('“');
  });

  test('excluded, deleted, dismissed and opted-out threads are never offered', () => {
    const posts = [
      ...thread('fine', ['a', 'out']),
      ...thread('excluded', ['a'], { topicId: 'x' }),
      ...thread('deleted', [null, 'a'], { deleted: true }),
      ...thread('dismissed', ['a']),
      ...thread('theirs', ['out', 'a']),
    ];
    const course = small(['a', 'me', 'out'], posts, {
      topics: [topic('t'), topic('x')],
      settings: { ...DEFAULT_SETTINGS, excludedTopicIds: ['x'] },
      dismissals: [{ studentId: 'me', threadId: 'dismissed', at: 0 }],
      optedOutIds: ['out'],
    });
    const { all } = suggest(course);
    expect(all.get('me')).toMatchObject({
      relevant: ['fine'],
      suggested: [{ target: { id: 'fine' } }],
    });
    expect(all.get('out')).toEqual({ relevant: [], suggested: [] });
    expect(cardFor(offerContextOf(course), 'me', all.get('me')!.suggested[0])!.people).toEqual([
      { id: 'a', name: 'a' },
    ]);
  });

  test.each([
    ['no threads', ['a', 'b'], [], { a: [], b: [] }],
    ['one student', ['a'], thread('own', ['a']), { a: [] }],
    ['no students', [], thread('anonymous', [null]), {}],
    [
      'one who has joined everything, and is the only partner of the others',
      ['a', 'b', 'c'],
      [...thread('x', ['a', 'b']), ...thread('y', ['a', 'c'])],
      { a: [], b: [], c: [] },
    ],
  ])('%s', (_, people, posts, expected) => {
    const { idsOf } = suggest(small(people, posts));
    expect(Object.fromEntries(people.map((id) => [id, idsOf(id)]))).toEqual(expected);
  });
});

test.each([
  [['a', 'a'], 'Nobody has answered this yet'],
  [['a', 'teacher'], 'No classmate has answered this yet'],
  [['a', null], 'By a classmate you have not talked with yet'],
  [[null, 'a'], 'Someone wrote here in the past week'],
  [['a', 'b', 'c'], '3 classmates are talking here'],
  [['friend', 'b'], 'Started by a classmate who has answered you'],
])('a thread by %j is offered because "%s"', (authors, reason) => {
  const people = [
    ...['me', 'a', 'b', 'c', 'friend'].map((id) => student(id)),
    student('teacher', { role: 'staff' }),
  ];
  const course = small(
    [],
    [...thread('mine', ['me', 'friend']), ...thread('x', authors, { age: 2 * DAY })],
    { people },
  );
  expect(
    reasonInWords(
      cardFor(offerContextOf(course), 'me', threadSuggestion(course, 'me', 'x'))!.reason,
    ),
  ).toBe(reason);
});

test('a join counts only in the week after its card first showed', () => {
  const course = small(
    ['a', 'first', 'second', 'before', 'late', 'never'],
    thread('x', ['a', 'first', 'second', 'before', 'late']),
  );
  const view = (studentId, daysAgo, more = {}) => ({
    studentId,
    cardId: 'x',
    shownAt: NOW - daysAgo * DAY,
    ...more,
  });
  const views = [
    view('first', 2, { openedAt: NOW }),
    view('second', 2),
    view('before', 0.5),
    view('late', 9),
    view('never', 2, { openedAt: NOW }),
    view('a', 2, { cardId: 'prompt-t' }),
  ];
  const impact = noImpact(calendarOf(course));
  for (const each of views)
    addImpact(impact, calendarOf(course), [each], joinsOf(course, each.studentId));
  expect(impact).toMatchObject({
    cards: { shown: 6, opened: 2, joined: 3 },
    openedAndJoined: 1,
    firstAnswers: 1,
  });
});

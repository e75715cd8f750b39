// Cards that are kept from one analysis to the next, beside a ranking of the whole class.
import { expect, test } from '@jest/globals';
import { max, range, sum } from 'd3-array';
import { classifyGoals } from '../../server/analysis/goals/classes.ts';
import { FEATURES } from '../../server/analysis/suggestions/ranking/features.ts';
import weights from '../../server/analysis/suggestions/ranking/weights.json' with { type: 'json' };
import { suggestThreads } from '../../server/analysis/suggestions/suggest.ts';
import { isWaiting } from '../../server/course/answers.ts';
import { accessTo } from '../../server/course/audience.ts';
import { courseAt } from '../../server/course/course.ts';
import { partnerIdsOf } from '../../server/course/exchanges.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { threadsOf } from '../../server/course/threads.ts';
import { DAY, HOUR, MINUTE } from '../../server/course/time.ts';
import { createChance } from '../../server/demo/sample/chance.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { groundTruth } from '../../server/demo/truth/ground-truth.ts';
import { START, post } from '../course/records.ts';

const NOW = START + 32 * DAY + 18 * HOUR;
const model = {
  blend: FEATURES.map((name) => weights[name].weight),
  factors: { names: [], table: [] },
};

function suggest(course, earlier?) {
  const students = new Map(course.people.map(({ id }) => [id, { risk: 0.1, flags: [] }]));
  const known = { embedding: new Map(), goals: classifyGoals(course), attention: { students } };
  return suggestThreads(course, model, known, earlier);
}

const generate = (options) => ({
  ...emptyRecord(),
  ...groundTruth(generateWorld({ now: NOW, weeks: 4, coursework: false, ...options })),
});
/** A list that is ranked again has its relevant threads back. */
const marked = (all) => new Map([...all].map(([id, list]) => [id, { ...list, relevant: [] }]));
const keptIn = (all) => [...all.values()].filter(({ relevant }) => relevant.length === 0).length;
const cardIds = ({ suggested }) =>
  suggested.slice(0, 5).flatMap(({ target }) => (target.kind === 'thread' ? target.id : []));
const audiences = (all) => {
  const counts = new Map();
  for (const id of [...all.values()].flatMap(cardIds)) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
};

/** New first posts and replies, a deletion, a dismissal and a discussion that closes. */
function changed(course, cards, chance) {
  const at = course.asOf + MINUTE;
  const studentIds = [...cards.keys()];
  const posts = range(6).flatMap((index) => {
    const like = chance.pick(course.posts.slice(-100));
    const topic = course.topics.find(({ id }) => id === like.topicId);
    const writerIds = studentIds.filter((id) =>
      ['reply', 'prompt'].includes(accessTo(course, topic, id, at)),
    );
    if (writerIds.length === 0) return [];
    const id = `new-${at}-${index}`;
    const { topicId, parentId, text } = like;
    const threadId = parentId === null ? id : like.threadId;
    return post(id, chance.pick(writerIds), at, { topicId, parentId, threadId, text });
  });
  const [deletedId] = cardIds(cards.get(chance.pick(studentIds)));
  const studentId = chance.pick(studentIds);
  const closing = chance.pick(course.topics.filter(({ group }) => group).concat({}));
  const blank = { authorId: null, text: '', deleted: true };
  return courseAt(
    {
      ...course,
      posts: [...course.posts, ...posts].map((p) => (p.id === deletedId ? { ...p, ...blank } : p)),
      dismissals: [
        ...course.dismissals,
        { studentId, threadId: cardIds(cards.get(studentId))[0] ?? '', at },
      ],
      topics: course.topics.map((topic) =>
        topic === closing ? { ...topic, audience: { ...topic.audience, closed: true } } : topic,
      ),
    },
    at,
  );
}

test.each([
  { seed: 1, daysIntoWeek: 3 },
  { seed: 2, daysIntoWeek: 3, groupWeeks: 'all', postFirst: true },
  { seed: 3, daysIntoWeek: 5, groupSize: 0 },
  { seed: 4, daysIntoWeek: 4, groupWeeks: 'all' },
])('kept cards hold to the guarantees of a whole ranking: %j', (options) => {
  const chance = createChance(options.seed);
  let course = courseAt(generate({ students: 120, ...options }), NOW);
  let cards = suggest(course);
  let kept = 0;
  for (let round = 0; round < 3; round++) {
    const limit = max(audiences(cards).values());
    course = changed(course, cards, chance);
    cards = suggest(course, marked(cards));
    kept += keptIn(cards);
    const whole = suggest(course);
    const threads = threadsOf(course);
    const dueAt = Math.min(...course.topics.map((t) => (t.dueAt > NOW ? t.dueAt : Infinity)));
    const dueCount = (list) =>
      Math.min(3, cardIds(list).filter((id) => threads.get(id).topic.dueAt === dueAt).length);

    const wrong = [...cards].flatMap(([id, { suggested }]) =>
      suggested.filter(({ target, unmet }) => {
        if (target.kind === 'prompt') return false;
        const { topic, opening, posts } = threads.get(target.id);
        const partnerIds = partnerIdsOf(course, id);
        return (
          accessTo(course, topic, id, course.asOf) !== 'reply' ||
          opening.deleted ||
          posts.some(({ authorId }) => authorId === id) ||
          course.dismissals.some((each) => each.studentId === id && each.threadId === target.id) ||
          (partnerIds.has(opening.authorId) && (unmet || partnerIds.size === 1))
        );
      }),
    );
    expect(wrong).toEqual([]);
    for (const count of [dueCount, (list) => cardIds(list).length])
      expect(sum(cards.values(), count)).toBeGreaterThanOrEqual(0.99 * sum(whole.values(), count));
    const hasDue = (all, id) => dueCount(all.get(id)) > 0;
    const writerIds = course.posts
      .filter(({ createdAt }) => createdAt > NOW)
      .map((p) => p.authorId);
    expect(writerIds.filter((id) => id && hasDue(whole, id) && !hasDue(cards, id))).toEqual([]);

    const [reached, reachable] = [audiences(cards), audiences(whole)];
    const waiting = [...threads.values()].filter(
      (thread) =>
        isWaiting(course, thread, course.asOf) && NOW - thread.opening.createdAt < 6 * DAY,
    );
    expect(waiting.length).toBeGreaterThan(3);
    expect(
      waiting.map(({ id }) => id).filter((id) => reachable.has(id) && !reached.has(id)),
    ).toEqual([]);
    expect(max(reached.values())).toBeLessThanOrEqual(Math.max(limit, max(reachable.values())));
  }
  expect(kept).toBeGreaterThan(60);
});

test('a note steers its own writer at once, and everyone is ranked again within six hours', () => {
  const record = generate({ students: 60, groupSize: 0 });
  const opening = record.posts.findLast(({ parentId, deleted }) => parentId === null && !deleted);
  opening.text = 'Rooftop beehives and urban pollinators';
  const cards = suggest(courseAt(record, NOW));
  const readerId = [...cards.keys()].find(
    (id) =>
      !cardIds(cards.get(id)).includes(opening.id) &&
      !record.posts.some((each) => each.threadId === opening.id && each.authorId === id),
  );
  const text = 'My goal is to learn how to keep rooftop beehives.';
  const goalNotes = [{ id: 'note', authorId: readerId, createdAt: NOW, text }];

  const steered = suggest(courseAt({ ...record, goalNotes }, NOW), marked(cards));
  expect(steered.get(readerId).suggested).toContainEqual(
    expect.objectContaining({ target: { kind: 'thread', id: opening.id }, affinity: 'goal' }),
  );
  expect(keptIn(steered)).toBeGreaterThan(50);
  expect(keptIn(suggest(courseAt(record, NOW + 6 * HOUR), marked(cards)))).toBe(0);
});

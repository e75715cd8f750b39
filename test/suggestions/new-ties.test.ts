// Whom the cards connect. Ties and answers are counted here from the raw posts.
import { expect, test } from '@jest/globals';
import { analyse } from '../../server/analysis/analyse.ts';
import { cardsShown } from '../../server/analysis/suggestions/cards/cards.ts';
import { emptyRecord } from '../../server/course/record.ts';
import { DAY, HOUR } from '../../server/course/time.ts';
import { generateWorld } from '../../server/demo/sample/generate.ts';
import { groundTruth } from '../../server/demo/truth/ground-truth.ts';
import { mayReply } from '../../server/demo/world/access.ts';
import { START } from '../course/records.ts';

const NOW = START + 32 * DAY + 18 * HOUR;

test.each([
  { seed: 1 },
  { seed: 2, weeks: 5, daysIntoWeek: 2 },
  { seed: 3, weeks: 7, students: 30, postFirst: true },
  { seed: 4, weeks: 6, daysIntoWeek: 5, groupWeeks: 'all' },
  { seed: 5, weeks: 4, students: 80, groupSize: 0 },
])('cards lead to new people, and to those whom nobody answers: %j', (options) => {
  const world = generateWorld({ now: NOW, coursework: false, ...options });
  const record = { ...emptyRecord(), ...groundTruth(world) };
  const { course, snapshot } = analyse({ record, asOf: NOW, models: null });
  const posts = course.posts.filter(({ deleted }) => !deleted);
  const byId = new Map(posts.map((post) => [post.id, post]));
  const studentIds = course.people.filter(({ role }) => role === 'student').map(({ id }) => id);
  const partners = new Map(studentIds.map((id) => [id, new Set()]));
  const answered = new Set();
  for (const { authorId, parentId, mentionIds } of posts) {
    for (const toId of [byId.get(parentId)?.authorId, ...mentionIds]) {
      if (toId === authorId || !partners.has(authorId) || !partners.has(toId)) continue;
      partners.get(authorId).add(toId);
      partners.get(toId).add(authorId);
      answered.add(toId);
    }
  }
  const cards = snapshot.students.flatMap(({ id, suggested }) =>
    cardsShown(course, id, suggested)
      .filter(({ target }) => target.kind === 'thread')
      .map((card) => ({ ...card, readerId: id, isNew: !partners.get(id).has(card.authorId) })),
  );
  const mayAnswer = (id, { topicId, threadId }) =>
    mayReply(world.course.topics.get(topicId), id) &&
    !posts.some((post) => post.threadId === threadId && post.authorId === id);
  const dueAt = Math.min(...course.topics.map((t) => (t.dueAt > NOW ? t.dueAt : Infinity)));
  const dueIds = course.topics.filter((t) => t.dueAt === dueAt).map(({ id }) => id);
  const current = posts.filter((post) => post.parentId === null && dueIds.includes(post.topicId));

  // A small group may hold no stranger, and three cards must come from the prompt now due.
  const openings = posts.filter(({ parentId }) => parentId === null);
  let possible = 0;
  for (const { id } of snapshot.students) {
    const isStrangers = (post) => !partners.get(id).has(post.authorId) && mayAnswer(id, post);
    const due = Math.min(3, current.filter((post) => mayAnswer(id, post)).length);
    const forced = Math.max(0, due - current.filter(isStrangers).length);
    const shown = cards.filter(({ readerId }) => readerId === id).length;
    possible += Math.min(shown - forced, openings.filter(isStrangers).length);
  }
  expect(cards.length).toBeGreaterThan(4 * snapshot.students.length);
  const fresh = cards.filter(({ isNew }) => isNew).length;
  expect(fresh / possible).toBeGreaterThanOrEqual(0.8);

  const reachOf = (threadId) => cards.filter(({ id }) => id === threadId).length;
  const widest = Math.max(...cards.map(({ id }) => reachOf(id)));
  const neglected = current.filter(
    ({ authorId }) => partners.has(authorId) && !answered.has(authorId),
  );
  expect(neglected.length).toBeGreaterThan(0);
  expect(neglected.map(({ threadId }) => reachOf(threadId))).toEqual(neglected.map(() => widest));

  const pairs = world.planted.filter(({ kind }) => kind === 'dependent');
  const onlyPartners = [
    ...pairs.map(({ studentId, partnerId }) => [studentId, partnerId]),
    ...[...partners].filter(([, ids]) => ids.size === 1).map(([id, ids]) => [id, ...ids]),
  ];
  expect(
    cards.filter((card) =>
      onlyPartners.some(([id, partnerId]) => card.readerId === id && card.authorId === partnerId),
    ),
  ).toEqual([]);
});

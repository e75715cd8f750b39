import { mean, rollups, sort } from 'd3-array';
import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { postsByAuthor, threadsOf } from '../../course/threads.ts';
import { WEEK } from '../../course/time.ts';
import { cardsShown } from '../suggestions/cards/cards.ts';
import { CARD_COUNT } from '../suggestions/thresholds.ts';
import type { ReplayedWeek } from './replay.ts';

/** With fewer cases than this, a course's mean is chance. */
const FEWEST_CASES = 20;

/** The cards, the most relevant threads before any constraint, and the two simple rules. */
type CardRule = 'map' | 'mapRelevant' | 'mapLatest' | 'mapBusiest';

/** Each rule's average precision for one student in one week. */
export type CardCase = Record<CardRule, number>;

export type CardFigures = Record<'cases' | CardRule, number | null>;

/** One case for each student who had posted, and in the next week joined a thread that was there. */
export function judgeCards(course: Course, { past, snapshot }: ReplayedWeek): CardCase[] {
  const latest = [...new Set(past.posts.map(({ threadId }) => threadId).reverse())];
  const counts = rollups(
    past.posts.filter(({ createdAt }) => createdAt > past.asOf - WEEK),
    (posts) => posts.length,
    ({ threadId }) => threadId,
  );
  const busiest = sort(counts, ([, count]) => -count).map(([threadId]) => threadId);

  return snapshot.students.flatMap(({ id, relevant, suggested }) => {
    const ownIds = new Set(
      postsByAuthor(past)
        .get(id)
        ?.map(({ threadId }) => threadId),
    );
    const isNew = (threadId: Id): boolean => !ownIds.has(threadId);
    const joinedIds = new Set(
      (postsByAuthor(course).get(id) ?? [])
        .filter(({ createdAt }) => createdAt <= past.asOf + WEEK)
        .map(({ threadId }) => threadId)
        .filter((threadId) => isNew(threadId) && threadsOf(past).has(threadId)),
    );
    if (ownIds.size === 0 || joinedIds.size === 0) return [];
    const shown = cardsShown(past, id, suggested).map(({ target }) => target.id);
    return {
      map: averagePrecision(shown, joinedIds),
      mapRelevant: averagePrecision(relevant, joinedIds),
      mapLatest: averagePrecision(latest.filter(isNew), joinedIds),
      mapBusiest: averagePrecision(busiest.filter(isNew), joinedIds),
    };
  });
}

export function cardFigures(cases: CardCase[]): CardFigures {
  const meanOf = (rule: CardRule): number | null =>
    cases.length < FEWEST_CASES ? null : mean(cases, (one) => one[rule])!;
  return {
    cases: cases.length,
    map: meanOf('map'),
    mapRelevant: meanOf('mapRelevant'),
    mapLatest: meanOf('mapLatest'),
    mapBusiest: meanOf('mapBusiest'),
  };
}

export function averagePrecision(ranking: Id[], joinedIds: Set<Id>): number {
  let [hits, total] = [0, 0];
  ranking.slice(0, CARD_COUNT).forEach((id, index) => {
    if (joinedIds.has(id)) total += ++hits / (index + 1);
  });
  return total / Math.min(joinedIds.size, CARD_COUNT);
}

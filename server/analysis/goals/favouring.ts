import { rollup, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { namedExchangesOf } from '../../course/exchanges.ts';
import type { Id } from '../../course/record.ts';
import { weekIndexAt } from '../../course/weeks.ts';
import type { StudentGoals } from './types.ts';

const FEWEST_PAIRS = 20;
const STANDARD_ERRORS = 2;

export interface Favouring {
  /** Times that a student answered a classmate for the first time. */
  pairs: number;
  withSetters: number;
  /** How many of those would go to goal setters if students answered that week's posts at random. */
  expected: number;
  verdict: 'more' | 'less' | 'as-chance' | 'too-few';
}

/** Whether `answererIds` turn to goal setters more than chance would. Only `classmates` are counted. */
export function measureFavouring(
  course: Course,
  classmates: ReadonlyMap<Id, StudentGoals>,
  answererIds: ReadonlySet<Id>,
): Favouring {
  const isSetter = (id: Id, week: number): boolean =>
    classmates.get(id)?.weeks[week]?.goalClass === 'setter';
  const postsByWeek = rollup(
    course.posts.filter(({ authorId }) => authorId !== null && classmates.has(authorId)),
    (posts) => posts.length,
    ({ createdAt }) => weekIndexAt(course, createdAt),
    ({ authorId }) => authorId!,
  );
  const pools = new Map(
    [...postsByWeek].map(([week, counts]) => {
      const bySetters = sum(counts, ([id, count]) => (isSetter(id, week) ? count : 0));
      return [week, { counts, bySetters, all: sum(counts.values()) }];
    }),
  );

  const seen = new Set<string>();
  const pairs = namedExchangesOf(course).flatMap(({ fromId, toId, at, kind }) => {
    const key = `${fromId} ${toId}`;
    if (kind !== 'reply' || !answererIds.has(fromId) || !classmates.has(toId) || seen.has(key))
      return [];
    seen.add(key);
    const week = weekIndexAt(course, at);
    const pool = pools.get(week);
    const own = pool?.counts.get(fromId) ?? 0;
    if (week < 0 || !pool || pool.all === own) return [];
    const chance = (pool.bySetters - (isSetter(fromId, week) ? own : 0)) / (pool.all - own);
    return { toId, chance, hit: Number(isSetter(toId, week)) };
  });

  const [withSetters, expected] = [
    sum(pairs, ({ hit }) => hit),
    sum(pairs, ({ chance }) => chance),
  ];
  // One popular classmate draws many answers, which are then not separate pieces of evidence.
  const excess = rollup(
    pairs,
    (theirs) => sum(theirs, ({ hit, chance }) => hit - chance),
    ({ toId }) => toId,
  );
  const error = Math.sqrt(sum(excess.values(), (value) => value ** 2));
  const side = withSetters > expected ? 'more' : 'less';
  const clear = Math.abs(withSetters - expected) > STANDARD_ERRORS * error;
  const tooFew = pairs.length < FEWEST_PAIRS || expected === 0;
  return {
    pairs: pairs.length,
    withSetters,
    expected,
    verdict: tooFew ? 'too-few' : clear ? side : 'as-chance',
  };
}

import { sum } from 'd3-array';
import { weekAt } from '../../course/calendar.ts';
import type { ClassCalendar } from '../../course/calendar.ts';
import type { Id } from '../../course/record.ts';
import type { ParticipationDetail } from '../participation.ts';
import { FAVOURING_ERRORS, FEWEST_PAIRS_COMPARED } from './thresholds.ts';
import type { StudentGoals } from './types.ts';

export interface Favouring {
  /** Times that a student answered a classmate for the first time. */
  pairs: number;
  withSetters: number;
  /** How many of those would go to goal setters if students answered that week's posts at random. */
  expected: number;
  verdict: 'more' | 'less' | 'as-chance' | 'too-few';
}

type FavouringEvidence = Pick<StudentGoals, 'weeks'> &
  Pick<ParticipationDetail, 'given' | 'weeklyPosts'>;

/** Takes one answerer at a time, so that a page can let other requests run between them. */
interface FavouringCount {
  add: (answererId: Id) => void;
  result: () => Favouring;
}

/** Whether the added students turn to goal setters more than chance would. Only `classmates` are counted. */
export function countFavouring(
  calendar: ClassCalendar,
  classmates: ReadonlyMap<Id, FavouringEvidence>,
): FavouringCount {
  const isSetter = ({ weeks }: FavouringEvidence, week: number): boolean =>
    weeks[week]?.goalClass === 'setter';
  const pools = calendar.weeks.map((_, week) => ({
    all: sum(classmates.values(), ({ weeklyPosts }) => weeklyPosts[week]),
    bySetters: sum(classmates.values(), (one) => (isSetter(one, week) ? one.weeklyPosts[week] : 0)),
  }));

  let [pairs, withSetters, expected] = [0, 0, 0];
  // One popular classmate draws many answers, which are then not separate pieces of evidence.
  const excess = new Map<FavouringEvidence, number>();
  const add = (answererId: Id): void => {
    const answerer = classmates.get(answererId);
    if (!answerer) return;
    const { times, partnerIds, kinds } = answerer.given;
    const met = new Set<FavouringEvidence>();
    times.forEach((at, index) => {
      const partner = classmates.get(partnerIds[index] ?? '');
      if (kinds[index] !== 'reply' || !partner || met.has(partner)) return;
      met.add(partner);
      const week = weekAt(calendar, at);
      const [pool, own] = [pools[week], answerer.weeklyPosts[week] ?? 0];
      if (!pool || pool.all === own) return;
      const chance = (pool.bySetters - (isSetter(answerer, week) ? own : 0)) / (pool.all - own);
      const hit = Number(isSetter(partner, week));
      pairs++;
      withSetters += hit;
      expected += chance;
      excess.set(partner, (excess.get(partner) ?? 0) + hit - chance);
    });
  };
  const result = (): Favouring =>
    judge({ pairs, withSetters, expected }, Math.sqrt(sum(excess.values(), (value) => value ** 2)));
  return { add, result };
}

function judge(
  { pairs, withSetters, expected }: Omit<Favouring, 'verdict'>,
  error: number,
): Favouring {
  const side = withSetters > expected ? 'more' : 'less';
  const clear = Math.abs(withSetters - expected) > FAVOURING_ERRORS * error;
  const tooFew = pairs < FEWEST_PAIRS_COMPARED || expected === 0;
  return {
    pairs,
    withSetters,
    expected,
    verdict: tooFew ? 'too-few' : clear ? side : 'as-chance',
  };
}

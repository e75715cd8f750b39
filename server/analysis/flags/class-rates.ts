// A class's own habits, which set the level of everyone's risk.
import { mean, range, sum } from 'd3-array';
import { logit } from '../maths/logistic.ts';
import { countUpTo } from './days.ts';
import type { StudentHistory } from './student-history.ts';
import { COMMON_LAPSE, DAYS_TO_ANSWER, LAPSE, PACE } from './thresholds.ts';

const { log, max, min } = Math;

export interface ClassRates {
  /** The log odds that a week with a post was followed by one without an exchange. */
  lapse: number;
  /** From 0 where lapses are common, as in open forums, to 1 where they are rare. */
  steadiness: number;
  /** The logarithm of the last week's writers against a usual week's. */
  pace: number;
  /** The share of recent posts that answer staff. */
  toStaff: number;
}

export function classRatesOf(
  histories: StudentHistory[],
  day: number,
  hasDuePrompts: boolean,
): ClassRates {
  const hasAny = (days: number[], weeksBack: number): boolean =>
    countUpTo(days, day - 7 * weeksBack) > countUpTo(days, day - 7 * (weeksBack + 1));
  const writers = range(LAPSE.weeks + 1).map((back) =>
    histories.filter(({ wroteDays }) => hasAny(wroteDays, back)),
  );
  const earlier = writers.slice(1);
  const lapsed = sum(earlier, (some, next) =>
    sum(some, ({ exchangeDays }) => Number(!hasAny(exchangeDays, next))),
  );
  const cases = sum(earlier, (some) => some.length);

  // Until there are two weeks to compare, the share who answer nobody is the best guess.
  // Where prompts have due dates it misleads, since replies come at the end of the week.
  const settled = histories.filter(({ wroteDays }) => wroteDays[0]! < day - DAYS_TO_ANSWER);
  const guess = hasDuePrompts
    ? LAPSE.withDuePrompts
    : (sum(settled, ({ gave }) => Number(gave(day) === 0)) + 1) / (settled.length + 2);
  const share = (lapsed + LAPSE.guessWeight * guess) / (cases + LAPSE.guessWeight);
  const lapse = logit(max(LAPSE.least, share));
  const usual = mean(writers.slice(0, PACE.weeks), (some) => some.length || undefined) ?? 0;
  return {
    lapse,
    steadiness: min(1, max(0, COMMON_LAPSE - lapse)),
    toStaff:
      sum(histories, (one) => one.toStaff(day)) / (sum(histories, (one) => one.wrote(day)) + 1),
    pace: log((writers[0]!.length + PACE.padding) / (usual + PACE.padding)),
  };
}

import { quantile } from 'd3-array';
import { summaryOf } from '../../actions/published/load.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { sparkline } from '../charts/sparkline.ts';
import type { Scope } from '../scope/scope.ts';

/** A busy week in this class, so that one student's bars can be read against another's. */
const busyWeekOf = memo(({ summaries, students }: Scope) => {
  const counts: number[] = [];
  for (const { id } of students)
    counts.push(...summaryOf(summaries, id).participation.weekly.filter(Boolean));
  return quantile(counts, 0.9) ?? 1;
});

export function exchangeSparkline(scope: Scope, studentId: Id): string {
  const { weekly } = summaryOf(scope.summaries, studentId).participation;
  return sparkline('Exchanges each week', weekly, busyWeekOf(scope.unfiltered()));
}

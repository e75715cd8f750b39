import { quantile } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { exchangesByStudent, isNamed, partnerIdsOf, partnerIn } from '../../course/exchanges.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { StudentAttention } from '../flags/types.ts';
import {
  FEWEST_TIES_WELL_CONNECTED,
  ISOLATED_ABOVE_RISK,
  WELL_CONNECTED_QUANTILE,
} from './thresholds.ts';

/** The fifth of the class who have had exchanges with the most classmates. */
export const wellConnectedIds = memo((course: Course): Set<Id> => {
  const students = studentsOf(course).map(({ id }) => ({
    id,
    ties: partnerIdsOf(course, id).size,
  }));
  const least = Math.max(
    FEWEST_TIES_WELL_CONNECTED,
    quantile(students, WELL_CONNECTED_QUANTILE, ({ ties }) => ties) ?? 0,
  );
  return new Set(students.filter(({ ties }) => ties >= least).map(({ id }) => id));
});

/** Flagged, or more likely than not to have no exchange in the next two weeks. */
export function isIsolated({ flags, risk }: StudentAttention): boolean {
  return flags.length > 0 || risk > ISOLATED_ABOVE_RISK;
}

/** The one classmate on whom the student relies, if there is one. No card leads to them. */
export function onlyPartnerOf(course: Course, id: Id, { flags }: StudentAttention): Id | null {
  const relies =
    partnerIdsOf(course, id).size === 1 || flags.some(({ kind }) => kind === 'one-tie');
  const latest = relies && exchangesByStudent(course).get(id)?.findLast(isNamed);
  return latest ? partnerIn(latest, id) : null;
}

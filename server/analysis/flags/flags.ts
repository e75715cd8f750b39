import { sort } from 'd3-array';
import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { oneTie } from './one-tie.ts';
import { whyNoFlags, whyPaused } from './quiet.ts';
import { answersNobody, unanswered } from './replies.ts';
import { risksOf } from './risk.ts';
import type { RiskModel } from './risk.ts';
import { fading, neverPosted } from './silence.ts';
import { silentGroups } from './silent-groups.ts';
import { REACHABLE_DAYS } from './thresholds.ts';
import { lastSignOf, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { FLAG_KINDS } from './types.ts';
import type { Attention, ClassAttention, Flag, FlagKind, StudentAttention } from './types.ts';

/** Each gives the observed reason for its kind of flag, or null. */
const EVIDENCE: Record<FlagKind, (course: Course, timeline: Timeline) => string | null> = {
  'never-posted': neverPosted,
  fading,
  unanswered,
  'answers-nobody': answersNobody,
  'one-tie': oneTie,
};

export function raiseFlags(course: Course, model: RiskModel): Attention {
  const risks = risksOf(course, model);
  const noFlags = whyNoFlags(course);
  const unflaggedIds = new Set(course.unflaggedIds);
  const students = new Map<Id, StudentAttention>(
    studentsOf(course).map(({ id }) => [
      id,
      { risk: risks.get(id)!, flags: noFlags || unflaggedIds.has(id) ? [] : flagsOf(course, id) },
    ]),
  );
  const overall = noFlags
    ? { order: [], silentGroups: [], quiet: noFlags }
    : {
        order: byReach(course, students),
        silentGroups: silentGroups(course),
        quiet: whyPaused(course),
      };
  return { students, overall };
}

/** The head of the order, short enough to act on. */
export function shortList(
  { order }: Pick<ClassAttention, 'order'>,
  { listLength }: CourseSettings,
): Id[] {
  return order.slice(0, listLength);
}

function flagsOf(course: Course, id: Id): Flag[] {
  const timeline = timelinesOf(course).get(id)!;
  return FLAG_KINDS.flatMap((kind) => {
    const reason = EVIDENCE[kind](course, timeline);
    return reason === null ? [] : [{ kind, reason }];
  });
}

/** Those still around come first, the most at risk leading. Then the absent, the likeliest to return leading. */
function byReach(course: Course, students: Map<Id, StudentAttention>): Id[] {
  const dayOf = (at: Time): number => classDayAt(calendarOf(course), at);
  const since = dayOf(course.asOf) - REACHABLE_DAYS;
  const flagged = [...students].filter(([, { flags }]) => flags.length > 0);
  return sort(flagged, ([id, { risk }]) =>
    dayOf(lastSignOf(timelinesOf(course).get(id)!)) > since ? -risk : risk,
  ).map(([id]) => id);
}

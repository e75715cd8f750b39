// The early warning, for a student who has taken part and can still be reached.
import { sort } from 'd3-array';
import { counted } from '../../course/counted.ts';
import type { Course } from '../../course/course.ts';
import type { Id } from '../../course/record.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { cyclesOf, isRegular } from '../../course/turnout.ts';
import { postsAmong } from '../../course/writings.ts';
import { firstMiss } from './first-miss.ts';
import { missedCycles, unreadTopicsOf } from './owed.ts';
import { hasWholeWeek } from './quiet.ts';
import { silentDaysOf } from './reach.ts';
import { REACHABLE_DAYS, STANDS_OUT, TIME_TO_BE_ANSWERED } from './thresholds.ts';
import { timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, countPosts, daysAgo } from './words.ts';

/** The recent writers whose risk is high both in itself and for this class. */
export function idsAtRisk(course: Course, risks: Map<Id, number>): Set<Id> {
  // Before one whole week, nothing is known of how this class talks.
  if (!hasWholeWeek(course)) return new Set();
  const recent = [...risks].filter(([id]) => {
    const timeline = timelinesOf(course).get(id)!;
    return timeline.wrote.length > 0 && silentDaysOf(course, timeline) < REACHABLE_DAYS;
  });
  const { share, inSmallClass } = STANDS_OUT;
  const most = Math.max(
    share * recent.length,
    Math.min(inSmallClass.share * recent.length, inSmallClass.students),
  );
  // Nobody stands out from classmates whose risk is the same.
  const highestOfRest = sort(recent.map(([, risk]) => risk)).at(-1 - Math.floor(most)) ?? 1;
  const least = Math.max(highestOfRest, STANDS_OUT.risk);
  return new Set(recent.filter(([, risk]) => risk > least).map(([id]) => id));
}

export function slipping(course: Course, timeline: Timeline, isAtRisk: boolean): string | null {
  const lastAt = timeline.wrote.at(-1)?.at;
  if (lastAt === undefined) return null;
  const missed = firstMiss(course, timeline);
  if (missed !== null || !isAtRisk || course.asOf - lastAt < TIME_TO_BE_ANSWERED) return missed;
  // Risk rises with any silence. One that was excused or hidden from Kith raises no flag, and where
  // posting is required a miss has been judged above.
  const silent = cyclesOf(course).filter(({ from }) => from > lastAt).length;
  if (silent > (isRegular(course) ? 0 : missedCycles(course, timeline).length)) return null;
  return `${whatTheyWrote(course, timeline)}, and ${whatCameOfIt(course, timeline)}`;
}

function whatTheyWrote(course: Course, { wrote }: Timeline): string {
  const posts = postsAmong(wrote);
  const ago = daysAgo((posts.at(-1) ?? wrote.at(-1)!).at, course.asOf);
  const seen = unreadTopicsOf(course).size > 0 ? ' that Kith can see' : '';
  return posts.length === 1
    ? `Posted once${seen}, ${ago}`
    : `Has ${countPosts(wrote)}${seen}, the latest ${ago}`;
}

function whatCameOfIt({ asOf }: Course, { wrote, exchanges }: Timeline): string {
  const lastAt = exchanges.at(-1)?.at;
  if (lastAt === undefined) {
    const wasAnswered = wrote.some(({ answeredAt }) => answeredAt !== null);
    return wasAnswered ? 'has had no exchange' : 'no classmate replied';
  }
  return asOf - lastAt >= WEEK - DAY
    ? `has had no exchange for ${countDays(lastAt, asOf)}`
    : `has had ${counted(exchanges.length, 'exchange')} in all`;
}

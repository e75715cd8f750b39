import { median } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { partnerIn } from '../../course/exchanges.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { memo } from '../../course/memo.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { cyclesOf } from '../../course/turnout.ts';
import { ONE_TIE } from './thresholds.ts';
import { between, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays } from './words.ts';

export function oneTie(course: Course, timeline: Timeline): string | null {
  const exchanges = recent(course, timeline.exchanges);
  if (exchanges.length < ONE_TIE.fewestExchanges) return null;
  const partnerOf = (exchange: Exchange): Id | null => partnerIn(exchange, timeline.student.id);
  const partnerId = partnerOf(exchanges[0]!);
  if (partnerId === null || exchanges.some((one) => partnerOf(one) !== partnerId)) return null;
  const cycles = cyclesOf(course).slice(-ONE_TIE.cycles);
  // One long conversation is not dependence.
  const spread = cycles.filter(({ from, to }) => exchanges.some(({ at }) => from <= at && at < to));
  if (spread.length < 2 || usualPartners(course) < ONE_TIE.usualPartners) return null;
  if (isPairedOff(course, timeline)) return null;
  return `All ${exchanges.length} of their exchanges in the last ${countDays(cycles[0]!.from, course.asOf)} were with one classmate`;
}

/** Flags begin at the first deadline, which may come before the first cycle is complete. */
function recent<T extends { at: number }>(course: Course, items: T[]): T[] {
  const [first] = cyclesOf(course).slice(-ONE_TIE.cycles);
  return first ? between(items, first.from, course.asOf) : [];
}

function partnersIn(exchanges: Exchange[], { student }: Timeline): Set<Id | null> {
  return new Set(exchanges.map((exchange) => partnerIn(exchange, student.id)));
}

const usualPartners = memo((course: Course): number => {
  const counts = studentsOf(course).flatMap(({ id }) => {
    const timeline = timelinesOf(course).get(id)!;
    const exchanges = recent(course, timeline.exchanges);
    return exchanges.length < ONE_TIE.fewestExchanges ? [] : partnersIn(exchanges, timeline).size;
  });
  return median(counts) ?? 0;
});

/** All their recent posts were in groups of two. */
function isPairedOff(course: Course, { wrote }: Timeline): boolean {
  return recent(course, wrote).every(({ post }) => {
    const groupId = post && topicsById(course).get(post.topicId)?.group?.id;
    return course.groups.some(({ id, memberIds }) => id === groupId && memberIds.length <= 2);
  });
}

import { max, pairs, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { isListed, topicsById } from '../../course/threads.ts';
import { DAY, WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { termOf, weeksOf } from '../../course/weeks.ts';
import { countUpTo } from './days.ts';
import { rhythmOf } from './rhythm.ts';
import { timelinesOf } from './timelines.ts';
import type { Writing } from './timelines.ts';

/** A week is over once this share of its usual writing is behind it, and only a tail remains. */
const FINISHED = 0.95;
const LONGEST_TAIL = 3 * DAY;
/** Before this share of a week is behind it, a lull cannot be told from a slow start. */
const UNDER_WAY = 0.25;
const SHORTEST_BREAK = 3 * DAY;
/** With fewer than this share of the writers that it should have had, a week is a lull. */
const LULL = 0.5;
/** Writers are expected to dwindle by the class's own retention, but no faster than this. */
const LEAST_RETENTION = 0.75;
const REGULAR_RETENTION = 0.7;

/** One week of the class's own rhythm. */
export interface ClassWeek extends Span {
  finished: boolean;
  /** Those who wrote in it, outside the excluded topics. */
  writerIds: Set<Id>;
  /** How many of the previous cycle's writers wrote again in this one. */
  carried: { kept: number; of: number };
  /** A `break` is one that staff declared. In a `lull` the class evidently was not discussing. */
  state: 'discussing' | 'break' | 'lull';
}

export const classWeeksOf = memo((course: Course): ClassWeek[] => {
  const weeks = emptyWeeks(course);
  const ends = weeks.map(({ to }) => to);
  for (const [id, { wrote }] of timelinesOf(course)) {
    for (const writing of wrote) {
      if (writing.at < weeks[0]!.from || isExcluded(course, writing)) continue;
      weeks[countUpTo(ends, writing.at)]?.writerIds.add(id);
    }
  }
  markLulls(course, weeks);
  return weeks;
});

/** The finished weeks in which the class was discussing, oldest first. Flags rest on these. */
export const cyclesOf = memo((course: Course): ClassWeek[] =>
  classWeeksOf(course).filter(({ finished, state }) => finished && state === 'discussing'),
);

/** Whether most who post one week also post the next, as where posting is required. */
export const isRegular = memo(
  (course: Course) => retentionOver(cyclesOf(course)) >= REGULAR_RETENTION,
);

export function isExcluded(course: Course, { post }: Writing): boolean {
  const topic = post && topicsById(course).get(post.topicId);
  return !!topic && isListed(topic, course.settings.excludedTopicIds);
}

/** The share of writers who came back from one cycle for the next, over these cycles. */
export function retentionOver(cycles: ClassWeek[]): number {
  return (
    sum(cycles, ({ carried }) => carried.kept) /
    Math.max(
      1,
      sum(cycles, ({ carried }) => carried.of),
    )
  );
}

function emptyWeeks(course: Course): ClassWeek[] {
  const rhythm = rhythmOf(course);
  const weeks = weeksOf(course);
  const { startAt, endAt } = termOf(course);
  const turns = [weeks[0]!.from - WEEK, ...weeks.map(({ from }) => from), weeks.at(-1)!.to];
  const isNearlyOver = ({ from, to }: Span): boolean =>
    to - course.asOf <= LONGEST_TAIL && rhythm.doneAfter(course.asOf - from) >= FINISHED;
  const spans = pairs(turns, (from, to) => ({
    from: from + rhythm.offset,
    to: to + rhythm.offset,
  }));
  return spans
    .filter(({ to }) => to > startAt)
    .filter(({ from }, i) => i === 0 || from <= Math.min(course.asOf, endAt ?? Infinity))
    .map((span) => ({
      ...span,
      finished: span.to <= course.asOf || isNearlyOver(span),
      writerIds: new Set(),
      carried: { kept: 0, of: 0 },
      state:
        sum(course.settings.breaks, (pause) => overlap(pause, span)) >= SHORTEST_BREAK
          ? 'break'
          : 'discussing',
    }));
}

function markLulls(course: Course, weeks: ClassWeek[]): void {
  const peak = max(weeks, ({ writerIds }) => writerIds.size) ?? 0;
  // A few early birds are not a first week, nor a few stragglers a last one.
  let expected = (2 / 3) * peak;
  const fewest = Math.max(2, Math.min(peak / 10, 15));
  const discussing: ClassWeek[] = [];
  for (const week of weeks) {
    if (week.state === 'break') continue;
    const { writerIds, finished, from } = week;
    const done = finished ? 1 : rhythmOf(course).doneAfter(course.asOf - from);
    if (done >= UNDER_WAY && writerIds.size < done * Math.max(fewest, LULL * expected)) {
      week.state = 'lull';
    } else {
      const before = discussing.at(-1)?.writerIds ?? new Set<Id>();
      week.carried = { kept: sum(before, (id) => Number(writerIds.has(id))), of: before.size };
      discussing.push(week);
      expected = writerIds.size;
    }
    if (discussing.length > 0) expected *= Math.max(LEAST_RETENTION, retentionOver(discussing));
  }
}

function overlap(a: Span, b: Span): number {
  return Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));
}

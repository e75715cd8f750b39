import { median } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import { termOf } from '../../course/term.ts';
import { LONGEST_LULL } from '../../course/thresholds.ts';
import { cyclesOf, turnoutOf } from '../../course/turnout.ts';
import { discussionsDue } from './missed-requirements.ts';
import { shareWhoWrote } from './silence.ts';
import { ACTIVE_FORUM_WRITERS, FEWEST_CYCLES, OPENING_TIME } from './thresholds.ts';

/** Why nobody can be flagged at all. Null when there is discussion to judge by. */
export function whyNoFlags(course: Course): string | null {
  const { startAt, endAt } = termOf(course);
  if (course.asOf < startAt) return 'The course has not started yet.';
  if (course.asOf > (endAt ?? Infinity)) return 'The course has finished, so nobody is flagged.';
  const isShort = cyclesOf(course).length < FEWEST_CYCLES;
  const isOpening = isShort && course.asOf - startAt < OPENING_TIME;
  if (isOpening && discussionsDue(course).length > 0) return null;
  if (isOpening && (!hasWholeWeek(course) || isHardlyUsed(course))) {
    return 'It is too early to tell. Flags begin after the first deadline, or a full week of discussion.';
  }
  if ((isShort && !isOpening) || isHardlyUsed(course)) {
    return 'This course makes little use of discussions that Kith can read, so silence in them says nothing about a student.';
  }
  return weeksOfLull(course) > LONGEST_LULL
    ? 'The class has stopped discussing, so one student’s silence says nothing. Flags return when discussion does.'
    : null;
}

/** A first week looks finished from its fourth day, as there is no usual week to hold it against. */
export function hasWholeWeek(course: Course): boolean {
  return cyclesOf(course).some(({ to }) => to <= course.asOf);
}

/** Why silence is not being counted for now. Flags raised before then still stand. */
export function whyPaused(course: Course): string | null {
  const { asOf, settings } = course;
  if (settings.breaks.some(({ from, to }) => from <= asOf && asOf < to)) {
    return 'The class is on a break, so silence is not being counted.';
  }
  return weeksOfLull(course) > 0
    ? 'Kith has had little discussion to go on lately, as in a break, so silence is not being counted.'
    : null;
}

function isHardlyUsed(course: Course): boolean {
  const writers = median(cyclesOf(course), ({ writerIds }) => writerIds.size) ?? 0;
  const isSmall = writers < ACTIVE_FORUM_WRITERS && writers < studentsOf(course).length / 4;
  return isSmall || (shareWhoWrote(course) < 1 / 3 && writers < 2 * ACTIVE_FORUM_WRITERS);
}

/** The lulls since the class was last seen discussing. A week that has only just begun tells nothing. */
function weeksOfLull(course: Course): number {
  const weeks = turnoutOf(course);
  const usual = cyclesOf(course).at(-1)?.writerIds.size ?? 0;
  const last = weeks.findLastIndex(
    ({ state, complete, writerIds }) =>
      state === 'discussing' && (complete || writerIds.size > usual / 4),
  );
  return weeks.slice(last + 1).filter(({ state }) => state === 'lull').length;
}

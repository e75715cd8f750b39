// Where posting is required, one miss after a steady record is the earliest sign.
import { counted } from '../../course/counted.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { cyclesOf, isRegular, retentionOver } from '../../course/turnout.ts';
import type { Turnout } from '../../course/turnout.ts';
import { calendarOf } from '../../course/weeks.ts';
import { hadEnoughToAnswer, progressDue, shareMissing } from './missed-requirements.ts';
import { horizonAfter } from './outcomes.ts';
import { missedCycles } from './owed.ts';
import { notPosted } from './silence.ts';
import { hadSlowed } from './slowing.ts';
import { LATEST_JOIN, RARE_MISS, STEADY } from './thresholds.ts';
import { lastSignOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { countDays, daysAgo } from './words.ts';

interface Miss {
  fact: string;
  /** Their record is that of the cycles which had ended by then. */
  at: Time;
  /** It needs no second sign. */
  standsOut: boolean;
}

/** For a student who has written something. */
export function firstMiss(course: Course, timeline: Timeline): string | null {
  const miss = missedWeek(course, timeline) ?? missedRequirement(course, timeline);
  if (!miss) return null;
  const { id, enrolments } = timeline.student;
  const before = cyclesOf(course)
    .filter(({ from, to }) => to <= miss.at && enrolments[0]!.from <= from + LATEST_JOIN)
    .slice(-STEADY.cycles);
  const kept = before.filter(({ writerIds }) => writerIds.has(id));
  if (kept.length === 0 || before.length - kept.length > STEADY.mostMissed) return null;

  const sign = secondSign(course, timeline, kept.at(-1)!);
  if (sign !== null) return `${miss.fact}, and ${sign}`;
  return miss.standsOut
    ? `${miss.fact}, after posting in ${counted(kept.length, 'recent week')}`
    : null;
}

function missedWeek(course: Course, timeline: Timeline): Miss | null {
  const [first, second] = missedCycles(course, timeline);
  if (!first || !isRegular(course)) return null;
  const { kept, of } = first.carried;
  const othersThen = 1 - kept / Math.max(1, of - 1);
  const otherCycles = cyclesOf(course).filter((one) => one !== first && one.carried.of > 0);
  const usual = otherCycles.length > 0 ? 1 - retentionOver(otherCycles) : 0;
  return {
    fact: `${notPosted(course)} for ${countDays(timeline.wrote.at(-1)!.at, course.asOf)}`,
    at: first.from,
    standsOut: !!second || Math.max(othersThen, usual) <= RARE_MISS,
  };
}

/** The latest requirement, if they missed it lately and have written nothing since. */
function missedRequirement(course: Course, { student, wrote }: Timeline): Miss | null {
  const record = progressDue(course, student.id);
  const latest = record.pop();
  if (latest?.status !== 'missed') return null;
  const step = latest.firstPost.state === 'missed' ? 'firstPost' : 'replies';
  const at = latest[step].dueAt!;
  if (wrote.at(-1)!.at > at || horizonAfter(calendarOf(course), at) < course.asOf) return null;

  const others = shareMissing(course, latest.discussion.id, step) - 1 / studentsOf(course).length;
  const standsOut = others <= RARE_MISS;
  const due = `due ${daysAgo(at, course.asOf)}`;
  if (step === 'firstPost') return { fact: `Missed a first post that was ${due}`, at, standsOut };
  // They did post, so too few replies are a sign only where that is rare, for them and the class.
  const isNew = record.every(({ status }) => status !== 'missed');
  if (!standsOut || !isNew || !hadEnoughToAnswer(course, student.id, latest)) return null;
  const { count, required } = latest.replies;
  return { fact: `Made ${count} of ${required} required replies, ${due}`, at, standsOut };
}

/** `last` is the latest cycle in which they wrote. */
function secondSign(course: Course, timeline: Timeline, last: Turnout): string | null {
  const { student, wrote, received } = timeline;
  const { from, to } = last;
  if (hadSlowed(course, timeline, to - 1)) return 'had been answering fewer classmates than usual';
  if (student.visits !== null && course.asOf - lastSignOf(timeline) >= WEEK) {
    return `has not been seen in the course for ${countDays(lastSignOf(timeline), course.asOf)}`;
  }
  const wasAnswered =
    wrote.some(({ answeredAt }) => (answeredAt ?? -Infinity) >= from) ||
    received.some(({ at }) => at >= from);
  return wasAnswered
    ? null
    : `no classmate has replied to them for ${countDays(from, course.asOf)}`;
}

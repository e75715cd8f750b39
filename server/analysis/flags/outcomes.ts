import { group } from 'd3-array';
import { afterClassDays } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { partnerIn } from '../../course/exchanges.ts';
import type { Id } from '../../course/record.ts';
import { termOf } from '../../course/term.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { HORIZON_DAYS } from './thresholds.ts';
import { between, timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { FLAG_KINDS } from './types.ts';
import type { FlagKind, RaisedFlag } from './types.ts';

/** Whether what a flag warned of went on from `from` to `to`. */
const WENT_ON: Record<FlagKind, (timeline: Timeline, from: Time, to: Time) => boolean> = {
  'never-posted': ({ wrote }, from, to) => between(wrote, from, to).length === 0,
  fading: (timeline, from, to) => between(timeline.exchanges, from, to).length === 0,
  unanswered: ({ received }, from, to) => between(received, from, to).length === 0,
  'answers-nobody': ({ gave }, from, to) => between(gave, from, to).length === 0,
  'one-tie': ({ student, exchanges }, from, to) => {
    const partnerIds = between(exchanges, -Infinity, to).map((one) => partnerIn(one, student.id));
    const before = between(exchanges, -Infinity, from).length;
    return partnerIds.slice(before).every((id) => id === partnerIds[before - 1]);
  },
};

export interface Score {
  students: number;
  /** Those for whom what the flag warned of went on for the next two weeks of class. */
  wentOn: number;
}

export interface KindRecord {
  kind: FlagKind;
  leftAlone: Score;
  /** Staff contacted them within those two weeks, which may be why things changed. */
  contacted: Score;
  /** Their two weeks are not over. */
  waiting: number;
}

/**
 * Holds each student's first flag of each kind against what followed. `raised` is oldest first. A
 * flag too near the end of the course to have an outcome is left out.
 */
export function judgeFlags(
  course: Course,
  raised: RaisedFlag[],
  contacts: { studentId: Id; at: Time }[],
): KindRecord[] {
  const contactsByStudent = group(contacts, ({ studentId }) => studentId);
  const flags = group(
    raised,
    ({ kind }) => kind,
    ({ studentId }) => studentId,
  );
  return FLAG_KINDS.map((kind) => {
    const record = {
      kind,
      leftAlone: { students: 0, wentOn: 0 },
      contacted: { students: 0, wentOn: 0 },
      waiting: 0,
    };
    for (const [studentId, [first]] of flags.get(kind) ?? []) {
      const timeline = timelinesOf(course).get(studentId);
      const from = first!.raisedAt;
      const to = afterClassDays(calendarOf(course), from, HORIZON_DAYS);
      if (!timeline || to > (termOf(course).endAt ?? Infinity)) continue;
      if (to > course.asOf) {
        record.waiting++;
        continue;
      }
      const wasContacted = contactsByStudent
        .get(studentId)
        ?.some(({ at }) => from <= at && at <= to);
      const score = wasContacted ? record.contacted : record.leftAlone;
      score.students++;
      score.wentOn += Number(WENT_ON[kind](timeline, from, to));
    }
    return record;
  });
}

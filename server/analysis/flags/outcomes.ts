import { greatest, group } from 'd3-array';
import { afterClassDays } from '../../course/calendar.ts';
import type { ClassCalendar } from '../../course/calendar.ts';
import type { Id } from '../../course/record.ts';
import type { Span, Time } from '../../course/time.ts';
import type { ParticipationDetail } from '../participation.ts';
import { HORIZON_DAYS } from './thresholds.ts';
import { FLAG_KINDS } from './types.ts';
import type { FlagKind, RaisedFlag } from './types.ts';

export const OUTCOME_FIELDS = ['given', 'received', 'writingTimes', 'answerTimes'] as const;

export type OutcomeEvidence = Pick<ParticipationDetail, (typeof OUTCOME_FIELDS)[number]>;

/** The times after `from` that may supply what a flag found missing. All but one are the student's own acts. */
const SUPPLIED_AT: Record<FlagKind, (evidence: OutcomeEvidence, from: Time) => Time[]> = {
  'never-posted': ({ writingTimes }) => writingTimes,
  'not-started': ({ writingTimes }) => writingTimes,
  fading: ({ writingTimes }) => writingTimes,
  slipping: ({ given, received, writingTimes }, from) => {
    const backAt = writingTimes.find((at) => at > from) ?? Infinity;
    return [...given.times, ...received.times.filter((at) => at >= backAt)];
  },
  unanswered: ({ received, answerTimes }) => [...received.times, ...answerTimes],
  'answers-nobody': ({ given }) => given.times,
  'one-tie': (evidence, from) => {
    const usualId = lastPartnerBy(evidence, from);
    return evidence.given.times.filter((_, index) => evidence.given.partnerIds[index] !== usualId);
  },
};

export function lastPartnerBy(
  { given, received }: Pick<OutcomeEvidence, 'given' | 'received'>,
  time: Time,
): Id | null | undefined {
  const latest = [given, received].flatMap(({ times, partnerIds }) => {
    const index = times.findLastIndex((at) => at <= time);
    return index < 0 ? [] : { at: times[index]!, partnerId: partnerIds[index] };
  });
  return greatest(latest, ({ at }) => at)?.partnerId;
}

/** When the 14 days of class after a flag or a contact are over. */
export function horizonAfter(calendar: ClassCalendar, at: Time): Time {
  return afterClassDays(calendar, at, HORIZON_DAYS);
}

export function gotWhatWasMissing(
  kind: FlagKind,
  evidence: OutcomeEvidence,
  { from, to }: Span,
): boolean {
  return SUPPLIED_AT[kind](evidence, from).some((at) => from < at && at <= to);
}

export interface OutcomeCount {
  students: number;
  /** Those for whom what the flag warned of went on for the next two weeks of class. */
  wentOn: number;
}

export interface KindRecord {
  kind: FlagKind;
  leftAlone: OutcomeCount;
  /** Staff contacted them within those two weeks, which may be why things changed. */
  contacted: OutcomeCount;
  /** Their two weeks are not over. */
  waiting: number;
}

/**
 * Holds each student's first flag of each kind against what followed. `raised` is oldest first. A
 * flag too near the end of the course to have an outcome is left out.
 */
export function judgeFlags(
  known: { calendar: ClassCalendar; asOf: Time; students: ReadonlyMap<Id, OutcomeEvidence> },
  raised: RaisedFlag[],
  contacts: { studentId: Id; at: Time }[],
): KindRecord[] {
  const { calendar, asOf, students } = known;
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
      const evidence = students.get(studentId);
      const from = first!.raisedAt;
      const to = horizonAfter(calendar, from);
      if (!evidence || to > (calendar.endAt ?? Infinity)) continue;
      if (to > asOf) {
        record.waiting++;
        continue;
      }
      const wasContacted = contactsByStudent
        .get(studentId)
        ?.some(({ at }) => from <= at && at <= to);
      const count = wasContacted ? record.contacted : record.leftAlone;
      count.students++;
      count.wentOn += Number(!gotWhatWasMissing(kind, evidence, { from, to }));
    }
    return record;
  });
}

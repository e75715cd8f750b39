import { mean } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { gotWhatWasMissing, horizonAfter, judgeFlags } from '../flags/outcomes.ts';
import type { FlagKind, RaisedFlag } from '../flags/types.ts';
import { measureParticipation } from '../participation.ts';

export interface FlagFigures {
  kind: FlagKind;
  /** Each counts once, from the first time that they had this flag. */
  students: number;
  /** Those for whom what it warned of went on for the next two weeks of class. */
  right: number;
  /** The share for whom that held among everyone who had posted lately, flagged or not. */
  anyone: number | null;
}

/** `raised` is oldest first. `recent` has a row for each recent poster in each week. */
export function flagFigures(
  course: Course,
  raised: RaisedFlag[],
  recent: { studentId: Id; at: Time }[],
): FlagFigures[] {
  const calendar = calendarOf(course);
  const students = new Map(
    studentsOf(course).map(({ id }) => [id, measureParticipation(course, id)]),
  );
  const records = judgeFlags({ calendar, asOf: course.asOf, students }, raised, []);
  return records.map(({ kind, leftAlone }) => ({
    kind,
    students: leftAlone.students,
    right: leftAlone.wentOn,
    anyone:
      mean(recent, ({ studentId, at }) => {
        const evidence = students.get(studentId);
        const span = { from: at, to: horizonAfter(calendar, at) };
        return evidence && Number(!gotWhatWasMissing(kind, evidence, span));
      }) ?? null,
  }));
}

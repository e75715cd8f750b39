import { DateTime } from 'luxon';
import { summaryOf } from '../../actions/published/load.ts';
import type { Person } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { csvLines, toCsv } from '../../files/csv-out.ts';
import type { CsvRow } from '../../files/csv-out.ts';
import { forEachInTurns } from '../../system/turns.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import { sectionNames } from '../format/labels.ts';
import { SOCIALITY_MEASURES } from '../participation/measures.ts';
import type { Staff } from '../scope/staff.ts';

const HEADER = [
  ...['Name', 'Canvas id', 'Sections', 'Flags', 'Reasons'],
  ...['Chance of no exchange in the next 14 days', 'Last exchange'],
  ...['Posts', 'Answers given', 'Answers received', 'Engagement points'],
  ...SOCIALITY_MEASURES.map(({ label }) => label),
  ...['Follow-up', 'Follow-up date', 'Follow-up note', 'After contact'],
];

export async function rosterCsv(
  staff: Staff,
  standing: FollowUpState,
  students: Person[],
): Promise<string> {
  const { course, summaries, session } = staff;
  const zone = session.timeZone ?? course.calendar.timeZone;
  const day = (at: Time | null | undefined): string | null =>
    at ? DateTime.fromMillis(at, { zone }).toISODate() : null;
  const noted = standing.followUps.filter(({ note }) => note !== '');
  const latestNotes = new Map(noted.map(({ studentId, note }) => [studentId, note]));
  const rowOf = (student: Person): CsvRow => {
    const { id, name } = student;
    const summary = summaryOf(summaries, id);
    const { posts, given, received, lastExchangeAt } = summary.participation;
    const flags = standing.flagsOf(id);
    const risk = standing.riskOf(id);
    const followUp = standing.latestFollowUps.get(id);
    return [
      ...[name, id, sectionNames(staff, student).join('; ')],
      flags.map(({ label }) => label).join('; '),
      flags.map(({ reason }) => reason).join('; '),
      risk === null ? null : Math.round(100 * risk) / 100,
      ...[day(lastExchangeAt), posts, given, received, summary.points],
      ...SOCIALITY_MEASURES.map(({ valueOf }) => valueOf(summary)),
      ...[followUp?.kind ?? null, day(followUp?.at), latestNotes.get(id) ?? null],
      followUp?.outcome ?? null,
    ];
  };
  const lines = [toCsv([HEADER])];
  await forEachInTurns(students, (student) => lines.push(csvLines([rowOf(student)])));
  return lines.join('');
}

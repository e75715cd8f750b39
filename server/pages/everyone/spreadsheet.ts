import { summaryOf } from '../../actions/published/load.ts';
import type { Person } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { CsvRow } from '../../files/csv-out.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import { csvInTurns } from '../format/csv.ts';
import { isoDay } from '../format/dates.ts';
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

export function rosterCsv(staff: Staff, state: FollowUpState, students: Person[]): Promise<string> {
  const { course, summaries, session } = staff;
  const zone = session.timeZone ?? course.calendar.timeZone;
  const day = (at: Time | null | undefined): string | null => (at ? isoDay(at, zone) : null);
  const noted = state.followUps.filter(({ note }) => note !== '');
  const latestNotes = new Map(noted.map(({ studentId, note }) => [studentId, note]));
  const rowOf = (student: Person): CsvRow => {
    const { id, name } = student;
    const summary = summaryOf(summaries, id);
    const { posts, given, received, lastExchangeAt } = summary.participation;
    const flags = state.flagsOf(id);
    const risk = state.riskOf(id);
    const followUp = state.latestFollowUps.get(id);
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
  return csvInTurns(HEADER, students, rowOf);
}

import { DateTime } from 'luxon';
import { outcomeOf } from '../../actions/follow-ups/rules.ts';
import type { Person } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { toCsv } from '../../files/csv-out.ts';
import { activityOf } from '../participation/activity.ts';
import type { Staff } from '../scope/staff.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import { sectionNames, SOCIALITY_LABELS } from '../format/labels.ts';

const METRICS = Object.keys(SOCIALITY_LABELS) as (keyof typeof SOCIALITY_LABELS)[];

const HEADER = [
  ...['Name', 'Canvas id', 'Sections', 'Flags', 'Reasons'],
  ...['Chance of no exchange in the next 14 days', 'Last exchange'],
  ...['Posts', 'Answers given', 'Answers received', 'Engagement points'],
  ...Object.values(SOCIALITY_LABELS),
  ...['Follow-up', 'Follow-up date', 'Follow-up note', 'After contact'],
];

export function rosterCsv(staff: Staff, standing: FollowUpState, students: Person[]): string {
  const { course, results, session } = staff;
  const zone = session.timeZone ?? course.calendar.timeZone;
  const day = (at: Time | null | undefined): string | null =>
    at ? DateTime.fromMillis(at, { zone }).toISODate() : null;
  const rows = students.map((student) => {
    const { id, name } = student;
    const { posts, given, received, lastExchangeAt } = activityOf(course, id);
    const flags = standing.flagsOf(id);
    const result = results.get(id);
    const followUp = standing.latestFollowUps.get(id);
    return [
      ...[name, id, sectionNames(staff, student).join('; ')],
      flags.map(({ label }) => label).join('; '),
      flags.map(({ reason }) => reason).join('; '),
      result ? Math.round(100 * result.risk) / 100 : null,
      ...[day(lastExchangeAt), posts, given, received, result?.points ?? null],
      ...METRICS.map((metric) => result?.sociality[metric] ?? null),
      ...[followUp?.kind ?? null, day(followUp?.at), followUp?.note ?? null],
      followUp?.kind === 'contacted' ? outcomeOf(course, followUp) : null,
    ];
  });
  return toCsv([HEADER, ...rows]);
}

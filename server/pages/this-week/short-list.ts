import { setsAside } from '../../actions/follow-ups/rules.ts';
import { summaryOf } from '../../actions/published/load.ts';
import { attentionList } from '../../analysis/flags/list.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { readFlagChanges } from '../../store/observed/flag-history.ts';
import type { FlagChange } from '../../store/observed/flag-history.ts';
import type { FollowUpState, LabelledFlag } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import { weekInWords } from '../format/dates.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { exchangeSparkline } from '../participation/activity.ts';
import type { Staff } from '../scope/staff.ts';

/** A contacted student keeps their place this long, so that working down the list finishes it. */
const TICKED_FOR = DAY;

export interface ShortListRow {
  person: PersonView;
  flags: LabelledFlag[];
  sparkline: string;
  /** Their exchanges in the latest week of class, against the one before. */
  trend: string;
  /** How their flags compare with a week ago. */
  change: { label: string; isNew: boolean } | null;
  followUp: FollowUpView | null;
  done: boolean;
}

export interface ShortList {
  entries: ShortListRow[];
  /** Flagged students who are neither on the list nor set aside. */
  further: number;
}

export async function shortListFor(staff: Staff, standing: FollowUpState): Promise<ShortList> {
  const { course, stored, scope, now } = staff;
  const isSetAside = (id: Id, at: number): boolean => {
    const followUp = standing.latestFollowUps.get(id);
    if (!followUp || (followUp.kind === 'contacted' && followUp.at > at)) return false;
    return setsAside(staff, followUp, now);
  };
  const order = standing.flaggedIds.filter((id) => !isSetAside(id, now - TICKED_FOR));
  const ids = attentionList(order, staff.summaries, stored.settings).listedIds;
  const changes = await readFlagChanges(stored.key, course.asOf - WEEK, ids);
  const entries = ids.map((id): ShortListRow => {
    const followUp = standing.latestFollowUps.get(id);
    const flags = standing.flagsOf(id);
    return {
      person: personView(peopleById(course).get(id) ?? { id, name: '' }),
      flags,
      sparkline: exchangeSparkline(scope, id),
      trend: trendOf(staff, id),
      change: changeOf(staff, flags, changes.get(id)),
      followUp: followUp ? followUpView(staff, followUp) : null,
      done: isSetAside(id, now),
    };
  });
  return { entries, further: order.length - ids.length };
}

function trendOf(staff: Staff, studentId: Id): string {
  const { weekly } = summaryOf(staff.summaries, studentId).participation;
  const [week, weekBefore = week] = weeksOfClass(staff.overall.calendar).reverse();
  if (week === undefined || weekBefore === undefined) return '';
  const [latest = 0, before = 0] = [weekly[week], weekly[weekBefore]];
  const count = `${latest === 0 ? 'None' : latest} ${weekInWords(staff, week)}`;
  return latest === before ? count : `${count}, ${latest > before ? 'up' : 'down'} from ${before}`;
}

function changeOf(
  { course, stored, dates }: Staff,
  flags: LabelledFlag[],
  change: FlagChange | undefined,
): ShortListRow['change'] {
  if (!change?.flaggedSince) return null;
  const { kindsThen, flaggedSince } = change;
  if (kindsThen.length === 0) {
    // In Kith's first week every flag is new to it, which says nothing about the student.
    const wasWatching = (stored.connection?.since ?? Infinity) < course.asOf - WEEK;
    return wasWatching ? { label: 'New this week', isNew: true } : null;
  }
  return flags.every(({ kind }) => kindsThen.includes(kind))
    ? { label: `Since ${dates.day(flaggedSince)}`, isNew: false }
    : { label: 'New reason this week', isNew: true };
}

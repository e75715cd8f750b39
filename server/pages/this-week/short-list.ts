import { z } from 'zod';
import { setsAside } from '../../actions/follow-ups/rules.ts';
import { summaryOf } from '../../actions/published/load.ts';
import { attentionList } from '../../analysis/flags/list.ts';
import { FLAG_KINDS } from '../../analysis/flags/types.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import { peopleById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { DAY, WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { readFlagChanges } from '../../store/observed/flag-history.ts';
import type { FlagChange } from '../../store/observed/flag-history.ts';
import type { FollowUpState, LabelledFlag } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import { weekInWords } from '../format/dates.ts';
import { FLAG_LABELS, flagTone } from '../format/labels.ts';
import { paged } from '../format/paging.ts';
import type { Paging } from '../format/paging.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { exchangeSparkline } from '../participation/activity.ts';
import { postToAnswer } from '../participation/posts.ts';
import { queueView } from '../queue/state.ts';
import type { TeamQueue, QueueView } from '../queue/state.ts';
import type { Staff } from '../scope/staff.ts';
import { parse } from '../shell/fields.ts';
import { silentGroupsFor } from './silent-groups.ts';
import type { SilentGroupView } from './silent-groups.ts';

/** A contacted student keeps their place this long, so that working down the list finishes it. */
const TICKED_FOR = DAY;
const PAGE_SIZE = 20;
const GROUPS_LISTED = 3;
const LONG_GONE_NAMED = 6;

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
  longGone: boolean;
  /** Under "Nobody answers", their post that can still get a reply. */
  replyUrl: string | null;
  item: QueueView;
}

/** All who can be reached, the reader's own, the long gone, silent groups, or one kind of flag. */
const NARROWINGS = ['all', 'mine', 'long-gone', 'groups', ...FLAG_KINDS] as const;
type Narrowing = (typeof NARROWINGS)[number];

export interface ShortList {
  /** Null for the short list itself. */
  narrowing: Narrowing | null;
  choices: { narrowing: Narrowing; label: string; count: number; tone: string }[];
  entries: ShortListRow[];
  silentGroups: SilentGroupView[];
  /** Those within reach who are not shown. */
  further: number;
  longGone: { count: number; people: PersonView[] };
  paging: Paging;
}

export function narrowingIn({ query }: Staff): Narrowing | null {
  return parse(z.object({ show: z.enum(NARROWINGS).nullable().catch(null) }), query).show;
}

/** `myPosts` is how many waiting posts the reader has, which "Mine" counts too. */
export async function shortListFor(
  staff: Staff,
  state: FollowUpState,
  queue: TeamQueue,
  myPosts: number,
): Promise<ShortList> {
  const { course, stored, summaries, session, now } = staff;
  const narrowing = narrowingIn(staff);
  const order = state.flaggedIds.filter((id) => !isSetAside(staff, state, id, now - TICKED_FOR));
  const { listedIds, furtherIds, longGoneIds, kinds } = attentionList(
    order,
    summaries,
    stored.settings,
  );
  // A colleague may hand over someone whom an earlier mark had set aside.
  const myIds = state.flaggedIds.filter(
    (id) => queue('student', id)?.assigneeId === session.userId,
  );
  const groups = silentGroupsFor(staff, state, queue);
  const idsUnder = new Map<Narrowing | null, Id[]>([
    [null, listedIds],
    ['all', [...listedIds, ...furtherIds]],
    ['mine', myIds],
    ['long-gone', longGoneIds],
    ...kinds.map(({ kind, studentIds }) => [kind, studentIds] as const),
  ]);
  const { shown, paging } = paged(
    idsUnder.get(narrowing) ?? [],
    staff.query,
    Math.max(PAGE_SIZE, stored.settings.listLength),
  );
  const choices: ShortList['choices'] = [
    ...kinds.map(({ kind, studentIds }) => ({
      narrowing: kind,
      label: FLAG_LABELS[kind],
      count: studentIds.length,
      tone: flagTone(kind),
    })),
    { narrowing: 'groups', label: 'Silent groups', count: groups.length, tone: 'flag-group' },
    { narrowing: 'mine', label: 'Mine', count: myIds.length + myPosts, tone: '' },
  ];
  const open = groups.filter(({ item }) => !item.doneByline).slice(0, GROUPS_LISTED);
  return {
    narrowing,
    choices: choices.filter((choice) => choice.count > 0 || choice.narrowing === narrowing),
    entries: await rowsFor(staff, state, queue, shown),
    silentGroups: narrowing === 'groups' ? groups : narrowing ? [] : open,
    further: narrowing ? 0 : furtherIds.length,
    longGone: {
      count: narrowing ? 0 : longGoneIds.length,
      people: longGoneIds
        .slice(0, LONG_GONE_NAMED)
        .map((id) => personView(peopleById(course).get(id) ?? { id, name: '' })),
    },
    paging,
  };
}

/** Contacts after `contactedBy` do not count. */
function isSetAside(staff: Staff, state: FollowUpState, id: Id, contactedBy: Time): boolean {
  const followUp = state.latestFollowUps.get(id);
  if (!followUp || (followUp.kind === 'contacted' && followUp.at > contactedBy)) return false;
  return setsAside(staff, followUp, staff.now);
}

async function rowsFor(
  staff: Staff,
  state: FollowUpState,
  queue: TeamQueue,
  ids: Id[],
): Promise<ShortListRow[]> {
  const { course, stored, scope, summaries, now } = staff;
  const changes = await readFlagChanges(stored.key, course.asOf - WEEK, ids);
  return ids.map((id): ShortListRow => {
    const followUp = state.latestFollowUps.get(id);
    const flags = state.flagsOf(id);
    const person = personView(peopleById(course).get(id) ?? { id, name: '' });
    const about = { subject: 'student', subjectId: id, studentId: id, label: person.name } as const;
    const item = queueView(staff, queue, about);
    return {
      person,
      flags,
      longGone: summaryOf(summaries, id).longGone,
      sparkline:
        weeksOfClass(staff.overall.calendar).length > 0 ? exchangeSparkline(scope, id) : '',
      trend: trendOf(staff, id),
      change: changeOf(staff, flags, changes.get(id)),
      followUp: followUp ? followUpView(staff, followUp) : null,
      done: !item.assignee && isSetAside(staff, state, id, now),
      replyUrl: postToAnswer(staff, id, flags),
      item,
    };
  });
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

import { stringify } from 'node:querystring';
import { max } from 'd3-array';
import { horizonAfter } from '../../analysis/flags/outcomes.ts';
import { counted } from '../../course/counted.ts';
import { indexById } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { FollowUpState } from '../follow-ups/state.ts';
import { queueView } from '../queue/state.ts';
import type { TeamQueue, QueueView } from '../queue/state.ts';
import type { Staff } from '../scope/staff.ts';

export interface SilentGroupView {
  name: string;
  reason: string;
  messagePath: string;
  /** How many of its members have had a message lately, and when. */
  messaged: string | null;
  item: QueueView;
}

/** Those that staff have marked done come last. */
export function silentGroupsFor(
  staff: Staff,
  state: FollowUpState,
  queue: TeamQueue,
): SilentGroupView[] {
  const { course, overall, scope } = staff;
  const views = overall.silentGroups.flatMap(({ groupId, reason }) => {
    const group = indexById(course.groups).get(groupId);
    const recipients = group?.memberIds.filter((id) => scope.ids.has(id)) ?? [];
    if (!group || recipients.length === 0) return [];
    const about = { subject: 'group', subjectId: groupId, studentId: null } as const;
    return {
      name: group.name,
      // The full reason may count members in other sections.
      reason: group.memberIds.every(scope.mayView) ? reason : 'Your students in it are silent',
      messagePath: `/messages/new?${stringify({ to: recipients })}`,
      messaged: messagedIn(staff, state, recipients),
      item: queueView(staff, queue, { ...about, label: group.name }),
    };
  });
  return views.sort((a, b) => Number(!!a.item.doneByline) - Number(!!b.item.doneByline));
}

function messagedIn(
  { overall, dates, now }: Staff,
  { followUps }: FollowUpState,
  memberIds: Id[],
): string | null {
  const messages = followUps.filter(
    ({ studentId, isMessage, at }) =>
      isMessage && memberIds.includes(studentId) && now < horizonAfter(overall.calendar, at),
  );
  const lastAt = max(messages, ({ at }) => at);
  if (lastAt === undefined) return null;
  const { size } = new Set(messages.map(({ studentId }) => studentId));
  return `${size} of ${counted(memberIds.length, 'member')} messaged, last on ${dates.day(lastAt)}`;
}

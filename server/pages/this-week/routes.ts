import { stringify } from 'node:querystring';
import { unsentDraftPaths } from '../messages/unsent.ts';
import { page } from '../shell/reply.ts';
import type { PageReply, Route } from '../shell/reply.ts';
import { staffPage } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followedUp } from './followed-up.ts';
import { pulseOf } from './pulse.ts';
import { shortListFor } from './short-list.ts';
import { waitingPosts } from './waiting.ts';

async function showThisWeek(staff: Staff): Promise<PageReply> {
  const [standing, draftPaths] = await Promise.all([loadFollowUpState(staff), unsentDraftPaths(staff)]);
  const list = await shortListFor(staff, standing);
  const listedIds = list.entries.map(({ person }) => person.id);
  return page('this-week/index', {
    title: 'This week',
    hasStudents: staff.scope.students.length > 0,
    receipt: receiptFor(staff, standing),
    draftPaths,
    pulse: pulseOf(staff.scope),
    list,
    flagged: standing.flaggedIds.length,
    quiet: staff.snapshot.attention.quiet,
    silentGroups: silentGroups(staff),
    waiting: waitingPosts(staff, standing.flaggedIds),
    followedUp: followedUp(staff, standing, listedIds),
    mayMessage: staff.school.switches.messaging,
  });
}

interface SilentGroup {
  name: string;
  reason: string;
  messagePath: string;
}

function silentGroups({ course, snapshot, scope }: Staff): SilentGroup[] {
  return snapshot.attention.silentGroups.flatMap(({ groupId, reason }) => {
    const group = course.groups.find(({ id }) => id === groupId);
    const recipients = group?.memberIds.filter((id) => scope.ids.has(id)) ?? [];
    if (!group || recipients.length === 0) return [];
    return {
      name: group.name,
      // The full reason may count members in other sections.
      reason: group.memberIds.every(scope.mayView) ? reason : 'Your students in it are silent',
      messagePath: `/messages/new?${stringify({ to: recipients })}`,
    };
  });
}

export const thisWeekRoutes: Route[] = [
  { method: 'get', path: '/this-week', audience: 'staff', handle: staffPage(showThisWeek) },
];

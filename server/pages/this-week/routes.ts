import { stringify } from 'node:querystring';
import { Router } from 'express';
import { loadNoteDrafts } from '../follow-ups/drafts.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { staffPage } from '../frame/frame.ts';
import { unsentMessages } from '../messages/unsent.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { followedUp } from './followed-up.ts';
import type { SilentGroupView } from './locals.ts';
import { pulseOf } from './pulse.ts';
import { shortListFor } from './short-list.ts';
import { waitingPosts } from './waiting.ts';

async function showThisWeek(staff: Staff): Promise<PageReply> {
  const [standing, unsent, noteDrafts] = await Promise.all([
    loadFollowUpState(staff),
    unsentMessages(staff),
    loadNoteDrafts(staff),
  ]);
  const [list, waiting] = await Promise.all([
    shortListFor(staff, standing),
    waitingPosts(staff, standing.flaggedIds),
  ]);
  const listedIds = list.entries.map(({ person }) => person.id);
  return staffPage(staff, 'this-week/index', {
    title: 'This week',
    hasStudents: staff.scope.students.length > 0,
    receipt: receiptFor(staff, standing),
    unsent,
    noteDrafts,
    pulse: pulseOf(staff.scope),
    list,
    flagged: standing.flaggedIds.length,
    quiet: staff.overall.quiet,
    silentGroups: silentGroups(staff),
    waiting,
    followedUp: followedUp(staff, standing, listedIds),
    mayMessage: staff.school.switches.messaging,
  });
}

function silentGroups({ course, overall, scope }: Staff): SilentGroupView[] {
  return overall.silentGroups.flatMap(({ groupId, reason }) => {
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

export const thisWeekPage = withClass(showThisWeek);

export const thisWeekRoutes = Router().get('/this-week', allow('staff'), serve(thisWeekPage));

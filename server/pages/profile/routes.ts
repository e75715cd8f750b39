import { Router } from 'express';
import { listDeliveries } from '../../store/messages.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import { DELIVERY_BADGES, sectionNames } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { postView, unansweredThreadsOf } from '../participation/posts.ts';
import { auditStaff, withClass, studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { exchangeChart, partnersOf } from './activity.ts';
import { compareWithClass } from './comparison.ts';
import { goalsOf } from './goals.ts';
import { timelineOf } from './timeline.ts';

const PARTNERS_SHOWN = 6;
const UNANSWERED_SHOWN = 3;

async function showProfile(staff: Staff): Promise<PageReply> {
  const { scope, stored, results, params, school } = staff;
  const student = studentFor(staff, params.id);
  const { id } = student;
  const [standing, deliveries, goals] = await Promise.all([
    loadFollowUpState(staff, [id]),
    listDeliveries({ courseKey: stored.key, studentId: id }),
    goalsOf(staff, id),
    auditStaff(staff, { action: 'profile-view', subjectId: id }),
  ]);
  const risk = results.get(id)?.risk;
  const partners = partnersOf(scope, id);
  const unanswered = unansweredThreadsOf(scope).filter(({ opening }) => opening.authorId === id);
  const followUps = standing.followUps.map((followUp) => ({
    ...followUpView(staff, followUp),
    subject: deliveries.find(({ key }) => key === followUp.key)?.subject,
  }));
  return staffPage(staff, 'profile/index', {
    title: student.name,
    portrait: personView(student),
    receipt: receiptFor(staff, standing),
    sections: sectionNames(staff, student),
    lastSeenAt: student.visits?.at(-1),
    flags: standing.flagsOf(id),
    // No forecast is certain, so it never reads 0% or 100%.
    risk: risk === undefined ? risk : Math.min(99, Math.max(1, Math.round(100 * risk))),
    chart: exchangeChart(scope, id),
    timeline: timelineOf(scope, id),
    comparisons: compareWithClass(staff, id),
    partners: partners.slice(0, PARTNERS_SHOWN),
    morePartners: partners.length - PARTNERS_SHOWN,
    unanswered: unanswered
      .slice(-UNANSWERED_SHOWN)
      .reverse()
      .map(({ opening }) => postView(scope, opening)),
    unansweredCount: unanswered.length,
    goals,
    followUps: followUps.reverse(),
    undelivered: deliveries
      .filter(({ status }) => status !== 'sent')
      .map((delivery) => ({ ...delivery, badge: DELIVERY_BADGES[delivery.status] })),
    mayMessage: school.switches.messaging,
  });
}

export const profilePage = withClass(showProfile, { filtered: false });

export const profileRoutes = Router().get('/students/:id', allow('staff'), serve(profilePage));

import { Router } from 'express';
import { loadDetails, loadObserved, loadPart } from '../../actions/published/load.ts';
import { isWaiting } from '../../course/answers.ts';
import { isExcluded, threadsOf } from '../../course/threads.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import { loadNoteDrafts } from '../follow-ups/drafts.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { sectionNames } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { postToAnswer, postView } from '../participation/posts.ts';
import { auditStaff, mayMessage, studentFor, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { notFound } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { exchangeChart, partnersOf } from './activity.ts';
import { compareWithClass } from './comparison.ts';
import { goalsOf } from './goals.ts';
import { historyOf } from './history.ts';
import { referralFor } from './referral.ts';
import { timelineOf } from './timeline.ts';

const MOST_WAITING = 30;

async function showProfile(staff: Staff): Promise<PageReply> {
  const { scope, stored, params, now } = staff;
  const student = studentFor(staff, params.id);
  const { id } = student;
  const fields = ['given', 'received', 'latestExchanges'] as const;
  const detail = (await loadDetails(stored, [id], [...fields])).get(id);
  const threadIds = detail?.latestExchanges.flatMap(({ threadId }) => threadId ?? []);
  const part = await loadPart(stored, { studentId: id, threadIds });
  if (!detail || !part) throw notFound('This student has just left the course.');
  const [state, deliveries, goals, { visits }, noteDrafts] = await Promise.all([
    loadFollowUpState(staff, [id]),
    listDeliveries({ courseKey: stored.key, studentId: id }),
    goalsOf(staff, part, id),
    loadObserved(stored, id),
    loadNoteDrafts(staff),
    auditStaff(staff, { action: 'profile-view', subjectId: id }),
  ]);
  const [flags, lastSeenAt] = [state.flagsOf(id), visits?.at(-1)];
  const history = historyOf(staff, state.followUps, deliveries);
  const waiting = [...threadsOf(part).values()].filter(
    (thread) =>
      thread.opening.authorId === id &&
      isWaiting(part, thread, now) &&
      !isExcluded(part, thread.topic.id),
  );
  return staffPage(staff, 'profile/index', {
    title: student.name,
    portrait: personView(student),
    receipt: receiptFor(staff, state),
    sections: sectionNames(staff, student),
    lastSeenAt,
    flags,
    replyUrl: postToAnswer(staff, id, flags),
    referral: referralFor(staff, student, { flags, history, lastSeenAt }),
    risk: state.riskOf(id),
    chart: exchangeChart(scope, detail),
    timeline: timelineOf(scope, part, id, detail.latestExchanges),
    comparisons: compareWithClass(scope, id),
    partners: partnersOf(scope, detail),
    waiting: waiting
      .slice(-MOST_WAITING)
      .reverse()
      .map(({ opening }) => postView(scope, part, opening)),
    waitingCount: waiting.length,
    goals,
    history,
    noteDrafts,
    mayMessage: mayMessage(staff),
  });
}

export const profilePage = withClass(showProfile, { filtered: false });

export const profileRoutes = Router().get('/students/:id', allow('staff'), serve(profilePage));

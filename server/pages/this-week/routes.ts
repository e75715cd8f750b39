import { sum } from 'd3-array';
import { Router } from 'express';
import { z } from 'zod';
import type { WaitingThread } from '../../analysis/participation.ts';
import { loadNoteDrafts } from '../follow-ups/drafts.ts';
import { receiptFor } from '../follow-ups/receipt.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { paged } from '../format/paging.ts';
import { staffPage } from '../frame/frame.ts';
import { unsentMessages } from '../messages/unsent.ts';
import { justDone } from '../queue/receipt.ts';
import { loadQueue } from '../queue/state.ts';
import { mayMessage, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { followedUp } from './followed-up.ts';
import { loadLead } from './lead.ts';
import { pulseOf } from './pulse.ts';
import { loadQuestionGroups, quoteQuestions } from './questions.ts';
import { narrowingIn, shortListFor } from './short-list.ts';
import { loadWaitingPosts, unthreadedTitles, WAITING_LISTS, waitingLists } from './waiting.ts';
import type { WaitingList } from './waiting.ts';

/** Of waiting posts, and of questions. */
const ON_THIS_WEEK = 3;
const PAGE_SIZE = 20;
const ALIKE_QUOTED = 3;

async function showThisWeek(staff: Staff): Promise<PageReply> {
  const [state, unsent, noteDrafts, lead, questions] = await Promise.all([
    loadFollowUpState(staff),
    unsentMessages(staff),
    loadNoteDrafts(staff),
    loadLead(staff),
    loadQuestionGroups(staff.scope),
  ]);
  const queue = await loadQueue(staff, state);
  const threads = waitingLists(staff, queue, state.flaggedIds);
  const waitingList = narrowingIn(staff) === 'mine' ? 'mine' : 'open';
  const [list, posts, alike] = await Promise.all([
    shortListFor(staff, state, queue, threads.mine.length),
    loadWaitingPosts(staff, queue, threads[waitingList].slice(0, ON_THIS_WEEK)),
    quoteQuestions(staff, questions.slice(0, ON_THIS_WEEK), (same) => same.slice(0, 1)),
  ]);
  const listedIds = list.entries.map(({ person }) => person.id);
  return staffPage(staff, 'this-week/index', {
    title: 'This week',
    hasStudents: staff.scope.students.length > 0,
    receipt: receiptFor(staff, state),
    justDone: justDone(staff, queue),
    unsent,
    noteDrafts,
    lead,
    pulse: pulseOf(staff.scope),
    list,
    flagged: state.flaggedIds.length,
    quiet: staff.overall.quiet,
    waiting: { list: waitingList, counts: countsOf(threads), posts },
    unthreaded: unthreadedTitles(staff),
    asking: { count: sum(questions, (same) => same.length), alike },
    followedUp: followedUp(staff, state, listedIds),
    mayMessage: mayMessage(staff),
  });
}

const waitingQuery = z.object({ show: z.enum(WAITING_LISTS).catch('open') });

async function showWaiting(staff: Staff): Promise<PageReply> {
  const { show } = parse(waitingQuery, staff.query);
  const state = await loadFollowUpState(staff, []);
  const queue = await loadQueue(staff, state);
  const threads = waitingLists(staff, queue, state.flaggedIds);
  const { shown, paging } = paged(threads[show], staff.query, PAGE_SIZE);
  const posts = await loadWaitingPosts(staff, queue, shown);
  return staffPage(staff, 'this-week/all-waiting', {
    title: 'Waiting for an answer',
    justDone: justDone(staff, queue),
    waiting: { list: show, counts: countsOf(threads), posts },
    paging,
  });
}

function countsOf(lists: Record<WaitingList, WaitingThread[]>): Record<WaitingList, number> {
  return { open: lists.open.length, mine: lists.mine.length, done: lists.done.length };
}

async function showQuestions(staff: Staff): Promise<PageReply> {
  const { like } = parse(z.object({ like: text }), staff.query);
  const all = await loadQuestionGroups(staff.scope);
  const title = 'What the class is asking';
  const chosen = all.find((same) => same.some(({ postId }) => postId === like));
  if (chosen) {
    const { shown, paging } = paged(chosen, staff.query, PAGE_SIZE);
    const alike = await quoteQuestions(staff, [chosen], () => shown);
    return staffPage(staff, 'this-week/all-questions', { title, alike, like, paging });
  }
  const { shown, paging } = paged(all, staff.query, PAGE_SIZE / 2);
  const alike = await quoteQuestions(staff, shown, (same) => same.slice(0, ALIKE_QUOTED));
  return staffPage(staff, 'this-week/all-questions', { title, alike, like: '', paging });
}

export const thisWeekPage = withClass(showThisWeek);

export const thisWeekRoutes = Router()
  .get('/this-week', allow('staff'), serve(thisWeekPage))
  .get('/this-week/waiting', allow('staff'), serve(withClass(showWaiting)))
  .get('/this-week/questions', allow('staff'), serve(withClass(showQuestions)));

import { Router } from 'express';
import { z } from 'zod';
import { goalTopicsOf } from '../../analysis/goals/notes.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import type { CourseOutline } from '../../course/course.ts';
import { discussionIdOf } from '../../course/threads.ts';
import { saveGoalCorrection } from '../../store/entered/goal-corrections.ts';
import { requestWork } from '../../store/work.ts';
import { paged } from '../format/paging.ts';
import { staffPage } from '../frame/frame.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { optional, parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { judgedNotes, noteView } from './notes.ts';
import { overviewFor } from './overview.ts';
import { TIE_WORDS } from './words.ts';

const PAGE_SIZE = 8;

const LISTS: { value: string; label: string; holds: (verdict: NoteVerdict) => boolean }[] = [
  { value: 'all', label: 'All', holds: () => true },
  { value: 'review', label: 'To review', holds: (verdict) => verdict.needsReview },
  {
    value: 'goal',
    label: 'With a goal',
    holds: (verdict) => !verdict.needsReview && verdict.hasGoal,
  },
  { value: 'none', label: 'No goal', holds: (verdict) => !verdict.needsReview && !verdict.hasGoal },
];

const goalsQuery = z.object({ show: text, saved: optional });
const correctionForm = z.object({
  hasGoal: z.enum(['true', 'false'], 'Say whether the note states a goal.'),
  note: text,
  show: text,
  page: text,
});

async function showGoals(staff: Staff): Promise<PageReply> {
  const { course, scope } = staff;
  const query = parse(goalsQuery, staff.query);
  const notes = await judgedNotes(staff);
  const lists = LISTS.map((list) => ({
    ...list,
    notes: notes.filter(({ verdict }) => list.holds(verdict)),
  }));
  const show = lists.find(({ value }) => value === query.show)?.value ?? 'all';
  const found = lists.find(({ value }) => value === show)?.notes ?? [];
  const { shown, paging } = paged(found, staff.query, PAGE_SIZE);
  const saved = notes.find(({ note, corrected }) => corrected && note.id === query.saved);
  const views = await Promise.all(shown.map((note) => noteView(staff, note)));
  return staffPage(staff, 'goals/index', {
    title: 'Goals',
    ...(await overviewFor(scope)),
    prompts: scope.limited ? null : promptTitles(course),
    proposed: course.settings.goalTopicIds === null,
    hasSubmissions: staff.overall.hasSubmissions,
    noteCount: notes.length,
    reviewCount: notes.filter(({ verdict }) => verdict.needsReview).length,
    lists,
    show,
    notes: views.filter((view) => view !== null),
    paging,
    saved: saved ? await noteView(staff, saved) : null,
    tieWords: TIE_WORDS,
  });
}

/** A group discussion has a topic for each group, and is named once. */
function promptTitles(course: CourseOutline): string[] {
  const topics = new Map(
    goalTopicsOf(course)
      .toReversed()
      .map((topic) => [discussionIdOf(topic), topic.title]),
  );
  const assignments = course.assignments.filter(({ id }) =>
    course.settings.goalAssignmentIds.includes(id),
  );
  return [...[...topics.values()].reverse(), ...assignments.map(({ title }) => title)];
}

async function correctNote(staff: Staff): Promise<PageReply> {
  const { stored, scope, now } = staff;
  const form = parse(correctionForm, staff.form);
  const notes = await judgedNotes({ ...staff, scope: scope.unfiltered() });
  const note = notes.find((judged) => judged.note.id === form.note)?.note;
  if (!note) {
    throw notFound(
      'Kith has no such note among those you can see. Its writer may have changed or deleted it.',
    );
  }
  await saveGoalCorrection(stored.key, note.authorId, {
    noteId: note.id,
    hasGoal: form.hasGoal === 'true',
    at: now,
  });
  await requestWork(stored.key, 'rescore');
  const back = new URLSearchParams({
    show: form.show,
    page: form.page,
    saved: note.id,
  });
  return redirect(`/goals?${back.toString()}`);
}

export const goalsRoutes = Router()
  .get('/goals', allow('staff'), serve(withClass(showGoals)))
  .post('/goals/corrections', allow('staff'), serve(withClass(correctNote)));

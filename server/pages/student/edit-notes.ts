import { z } from 'zod';
import type { GoalNote } from '../../course/record.ts';
import {
  deleteGoalNote,
  discardDraft,
  listDrafts,
  listGoalNotes,
  noteIdFor,
  restoreGoalNote,
  saveDraft,
  saveGoalNote,
} from '../../store/entered/goal-notes.ts';
import type { NoteForm, StudentKey } from '../../store/entered/goal-notes.ts';
import { seal, unseal } from '../../store/secrets.ts';
import { requestWork } from '../../store/work.ts';
import { UserError } from '../../system/user-error.ts';
import { languageOf } from '../format/language.ts';
import type { CourseContext } from '../shell/context.ts';
import { optional, parse, text, typed } from '../shell/fields.ts';
import { nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { LONGEST_NOTE } from './notes.ts';
import { ownPage } from './view.ts';

const MOST_NOTES = 50;

function refusal({ session }: CourseContext, key: string): UserError {
  return new UserError(languageOf(session).say(key, { most: MOST_NOTES }));
}

const deletedNote = z.object({
  courseKey: z.string(),
  note: z.object({ id: z.string(), authorId: z.string(), createdAt: z.number(), text: z.string() }),
});

const whichNote = z.object({ note: optional });
const noteForm = whichNote.extend({
  formKey: z.uuid('This form is incomplete. Copy your note and reload the page.'),
  text: typed.pipe(
    z.string().max(LONGEST_NOTE, {
      error: ({ input }) =>
        `A note can have ${LONGEST_NOTE} characters, and this has ${(input as string).length}.`,
    }),
  ),
});

/** An edit of a note that has gone meanwhile becomes a new note, so that its words are not lost. */
function draftIn(form: unknown, notes: GoalNote[]): NoteForm {
  const { formKey, text, note } = parse(noteForm, form);
  const replacesId = notes.find(({ id }) => id === note)?.id ?? null;
  return { formKey, replacesId, text };
}

export async function saveNote(context: CourseContext, student: StudentKey): Promise<PageReply> {
  const { form, now } = context;
  const notes = await listGoalNotes(student.courseKey, student.studentId);
  const draft = draftIn(form, notes);
  if (draft.text === '') throw refusal(context, 'notes.empty');
  if (draft.replacesId === null && notes.length >= MOST_NOTES)
    throw refusal(context, 'notes.tooMany');
  // By the note that the form named, so that the draft of a new one is left alone.
  await saveGoalNote(student, { ...draft, replacesId: parse(whichNote, form).note }, now);
  await requestWork(student.courseKey, 'rescore', { batched: true, cardsOnly: true });
  return redirect('/student?done=saved');
}

/** Kith keeps no copy. The page holds one, sealed, for as long as it offers Undo. */
export async function deleteNote(context: CourseContext, student: StudentKey): Promise<PageReply> {
  const { courseKey } = student;
  const note = await deleteGoalNote(student, parse(whichNote, context.form).note ?? '');
  if (!note) return redirect('/student?done=outdated');
  await requestWork(courseKey, 'rescore', { batched: true, cardsOnly: true });
  return ownPage(context, {
    deletedNote: await seal(context.config, JSON.stringify({ courseKey, note })),
  });
}

export async function restoreNote(
  context: CourseContext,
  { courseKey, studentId }: StudentKey,
): Promise<PageReply> {
  const { config, form } = context;
  const deleted = await unseal(config, parse(z.object({ deleted: text }), form).deleted)
    .then((json) => deletedNote.parse(JSON.parse(json)))
    .catch(() => null);
  if (deleted?.courseKey !== courseKey || deleted.note.authorId !== studentId)
    throw refusal(context, 'notes.gone');
  if ((await listGoalNotes(courseKey, studentId)).length >= MOST_NOTES)
    throw refusal(context, 'notes.tooMany');
  await restoreGoalNote(courseKey, deleted.note);
  await requestWork(courseKey, 'rescore', { batched: true, cardsOnly: true });
  return redirect('/student?done=saved');
}

export async function cancelEdit({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  await discardDraft(student, parse(whichNote, form).note ?? '');
  return redirect('/student?done=cancelled');
}

export async function keepDraft({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  const draft = draftIn(form, await listGoalNotes(student.courseKey, student.studentId));
  // An edit of a note that has gone waits in the box for a new one, unless that holds other words.
  if (parse(whichNote, form).note !== null && draft.replacesId === null) {
    const begun = (await listDrafts(student)).find(({ replacesId }) => replacesId === null);
    if (begun && begun.noteId !== noteIdFor(student.studentId, draft.formKey)) return nothing();
  }
  if (draft.text === '') await discardDraft(student, draft.replacesId);
  else await saveDraft(student, draft);
  return nothing();
}

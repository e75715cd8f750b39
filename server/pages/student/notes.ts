import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { judgeGoal } from '../../analysis/goals/judge.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import {
  deleteGoalNote,
  discardDraft,
  listGoalNotes,
  saveDraft,
  saveGoalNote,
} from '../../store/entered/goal-notes.ts';
import type { Draft, NoteForm, StudentKey } from '../../store/entered/goal-notes.ts';
import { requestWork } from '../../store/work.ts';
import { UserError } from '../../system/user-error.ts';
import type { CourseContext } from '../shell/context.ts';
import { optional, parse, typed } from '../shell/fields.ts';
import { nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';

const LONGEST_NOTE = 2000;
const MOST_NOTES = 50;

/** What one of the page's note forms holds. */
type ShownForm = NoteForm & { restored: boolean };

export interface NotesView {
  /** Newest first. */
  notes: (GoalNote & { form: ShownForm; namesNoGoal: boolean })[];
  newNote: ShownForm;
  longestNote: number;
}

export function notesView(notes: GoalNote[], drafts: Draft[], verdicts: NoteVerdict[]): NotesView {
  const unsaved = drafts.filter(({ noteId }) => !notes.some(({ id }) => id === noteId));
  const formFor = (replacesId: Id | null, saved: string): ShownForm => {
    const text = unsaved.find((draft) => draft.replacesId === replacesId)?.text ?? saved;
    return { formKey: randomUUID(), replacesId, text, restored: text !== saved };
  };
  // A doubtful note, or one in another language, is not met with advice.
  const namesNoGoal = ({ id, text }: GoalNote): boolean => {
    const { hasGoal, needsReview } =
      verdicts.find(({ noteId }) => noteId === id) ?? judgeGoal(text);
    return !hasGoal && !needsReview;
  };
  return {
    notes: notes.toReversed().map((note, place) => ({
      ...note,
      form: formFor(note.id, note.text),
      namesNoGoal: place === 0 && namesNoGoal(note),
    })),
    newNote: formFor(null, ''),
    longestNote: LONGEST_NOTE,
  };
}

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

export async function saveNote(
  { form, now }: CourseContext,
  student: StudentKey,
): Promise<PageReply> {
  const notes = await listGoalNotes(student.courseKey, student.studentId);
  const draft = draftIn(form, notes);
  if (draft.text === '') throw new UserError('Write a few words first.');
  if (draft.replacesId === null && notes.length >= MOST_NOTES) {
    throw new UserError(`You can keep ${MOST_NOTES} notes. Delete one to make room for this.`);
  }
  await saveGoalNote(student, draft, now);
  await requestWork(student.courseKey, 'rescore', { batched: true });
  return redirect('/student?done=saved');
}

export async function deleteNote({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  await deleteGoalNote(student, parse(whichNote, form).note ?? '');
  await requestWork(student.courseKey, 'rescore', { batched: true });
  return redirect('/student?done=deleted');
}

export async function cancelEdit({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  await discardDraft(student, parse(whichNote, form).note ?? '');
  return redirect('/student?done=cancelled');
}

/** Kept on the server, because a frame may have no storage of its own that outlasts a launch. */
export async function keepDraft({ form }: CourseContext, student: StudentKey): Promise<PageReply> {
  const draft = draftIn(form, await listGoalNotes(student.courseKey, student.studentId));
  // A late copy of an edit that has been saved or deleted must not turn up as a new note's draft.
  if (parse(whichNote, form).note !== null && draft.replacesId === null) return nothing();
  if (draft.text === '') await discardDraft(student, draft.replacesId);
  else await saveDraft(student, draft);
  return nothing();
}

import { randomUUID } from 'node:crypto';
import { judgeGoal } from '../../analysis/goals/judge.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import type { Draft, NoteForm } from '../../store/entered/goal-notes.ts';

export const LONGEST_NOTE = 2000;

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

import type { GoalNote, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { number, optional, text } from '../fields.ts';
import { courseCollection, studentRows } from '../owned.ts';

/** Picks out one student's rows in one course. */
export interface StudentKey {
  courseKey: string;
  studentId: Id;
}

interface NoteRow extends StudentKey {
  noteId: Id;
  createdAt: Time;
  text: string;
}

const Notes = courseCollection<NoteRow>(
  'goalNotes',
  { studentId: text, noteId: text, createdAt: number, text: text },
  [[{ courseKey: 1, studentId: 1, noteId: 1 }, { unique: true }]],
);

interface Typed {
  /** The note that it would replace. Null for a new one. */
  replacesId: Id | null;
  text: string;
}

/** What a student has typed but not saved. Only they see it. */
export interface Draft extends Typed {
  /** The note that saving it would make. If that exists, the draft arrived late and is void. */
  noteId: Id;
}

export interface NoteForm extends Typed {
  /** New each time that the form is drawn. */
  formKey: string;
}

const Drafts = courseCollection<StudentKey & Draft>(
  'goalDrafts',
  { studentId: text, noteId: text, replacesId: optional(text), text: text },
  [[{ courseKey: 1, studentId: 1, replacesId: 1 }, { unique: true }]],
);

const [notesOf, draftsOf] = [studentRows(Notes), studentRows(Drafts)];

/** The course's notes, or one student's, oldest first. */
export async function listGoalNotes(courseKey: string, studentId?: Id): Promise<GoalNote[]> {
  const rows = await (studentId === undefined
    ? Notes.find({ courseKey }).lean()
    : notesOf(courseKey, [studentId]));
  return rows.sort((a, b) => a.createdAt - b.createdAt).map(noteIn);
}

/**
 * The form's key makes the note's id, so a form posted twice saves once. An edited note thereby gets
 * a new id too, and no verdict on the old words sticks to the new. An unchanged one keeps both.
 */
export async function saveGoalNote(
  student: StudentKey,
  { formKey, replacesId, text }: NoteForm,
  now: Time,
): Promise<void> {
  const noteId = noteIdFor(student.studentId, formKey);
  const edited = replacesId === null ? null : { ...student, noteId: replacesId };
  const replaced =
    edited !== null &&
    ((await Notes.exists({ ...edited, text })) !== null ||
      (await Notes.updateOne(edited, { noteId, text })).matchedCount > 0);
  if (!replaced) {
    const update = { $set: { text }, $setOnInsert: { createdAt: now } };
    await Notes.updateOne({ ...student, noteId }, update, { upsert: true });
  }
  await discardDraft(student, replacesId);
}

/** Gives the note, or null if it has gone or been edited since. */
export async function deleteGoalNote(student: StudentKey, noteId: Id): Promise<GoalNote | null> {
  const row = await Notes.findOneAndDelete({ ...student, noteId }).lean();
  await discardDraft(student, noteId);
  return row && noteIn(row);
}

/** Under its old id, so that an instructor's verdict on it holds again. */
export async function restoreGoalNote(courseKey: string, note: GoalNote): Promise<void> {
  const { id: noteId, authorId: studentId, createdAt, text } = note;
  const update = { $setOnInsert: { createdAt, text } };
  await Notes.updateOne({ courseKey, studentId, noteId }, update, { upsert: true });
}

function noteIn({ noteId, studentId, createdAt, text }: NoteRow): GoalNote {
  return { id: noteId, authorId: studentId, createdAt, text };
}

export function noteIdFor(studentId: Id, formKey: string): Id {
  return `note-${studentId}-${formKey}`;
}

/** As against the id of a Canvas post or submission that counts as a note. */
export function isKithNoteId(noteId: Id): boolean {
  return noteId.startsWith('note-');
}

export async function listDrafts({ courseKey, studentId }: StudentKey): Promise<Draft[]> {
  const rows = await draftsOf(courseKey, [studentId]);
  return rows.map(({ noteId, replacesId, text }) => ({ noteId, replacesId, text }));
}

export async function saveDraft(
  student: StudentKey,
  { formKey, replacesId, text }: NoteForm,
): Promise<void> {
  const noteId = noteIdFor(student.studentId, formKey);
  await Drafts.updateOne({ ...student, replacesId }, { noteId, text }, { upsert: true });
}

export async function discardDraft(student: StudentKey, replacesId: Id | null): Promise<void> {
  const late = replacesId === null ? [] : [{ noteId: replacesId }];
  await Drafts.deleteMany({ ...student, $or: [{ replacesId }, ...late] });
}

import type { GoalNote, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { courseCollection } from './owned.ts';

interface NoteRow {
  courseKey: string;
  studentId: Id;
  noteId: Id;
  createdAt: Time;
  text: string;
}

const Notes = courseCollection<NoteRow>(
  'goalNotes',
  { studentId: String, noteId: String, createdAt: Number, text: String },
  [[{ courseKey: 1, studentId: 1, noteId: 1 }, { unique: true }]],
);

/** The course's notes, or one student's, oldest first. */
export async function listGoalNotes(courseKey: string, studentId?: Id): Promise<GoalNote[]> {
  const rows = await Notes.find({ courseKey, ...(studentId !== undefined && { studentId }) })
    .sort({ createdAt: 1 })
    .lean();
  return rows.map((row) => ({
    id: row.noteId,
    authorId: row.studentId,
    createdAt: row.createdAt,
    text: row.text,
  }));
}

// eslint-disable-next-line no-restricted-imports -- hashing reads no data
import { hash } from 'node:crypto';
import type { Course } from '../../course/course.ts';
import type { GoalNote, Id } from '../../course/record.ts';
import { judgeGoal } from './judge.ts';
import { notesOf } from './notes.ts';
import type { NoteVerdict } from './types.ts';

/** Each note's verdict by its id. One of `earlier` stands while its text and correction do. */
export function verdictsOf(course: Course, earlier: NoteVerdict[]): Map<Id, NoteVerdict> {
  const corrected = new Map(course.goalCorrections.map(({ noteId, hasGoal }) => [noteId, hasGoal]));
  const known = new Map(earlier.map((verdict) => [verdict.noteId, verdict]));
  return new Map(
    notesOf(course).map((note) => {
      const [verdict, correction] = [known.get(note.id), corrected.get(note.id)];
      const stands = verdict?.checksum === checksumOf(note.text, correction);
      return [note.id, stands ? verdict : verdictOn(note, correction)];
    }),
  );
}

/** The classifier's verdict, unless an instructor has said whether the note has a goal. */
export function verdictOn(
  { id, text }: Pick<GoalNote, 'id' | 'text'>,
  correction?: boolean,
): NoteVerdict {
  const checksum = checksumOf(text, correction);
  return correct({ noteId: id, checksum, ...judgeGoal(text) }, correction);
}

export function correct(verdict: NoteVerdict, hasGoal: boolean | undefined): NoteVerdict {
  if (hasGoal === undefined) return verdict;
  return { ...verdict, hasGoal, needsReview: false, sentence: hasGoal ? verdict.sentence : null };
}

function checksumOf(text: string, correction: boolean | undefined): string {
  return hash('sha256', `${String(correction)} ${text}`).slice(0, 12);
}

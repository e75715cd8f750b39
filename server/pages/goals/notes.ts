import { correct, verdictOn } from '../../analysis/goals/verdicts.ts';
import { notesOf } from '../../analysis/goals/notes.ts';
import type { Note } from '../../analysis/goals/notes.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import type { Course } from '../../course/course.ts';
import { peopleById } from '../../course/people.ts';
import { linkTo, postsById, topicsById } from '../../course/threads.ts';
import { listGoalCorrections } from '../../store/goal-corrections.ts';
import { listGoalNotes } from '../../store/goal-notes.ts';
import type { Staff } from '../scope/staff.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Badge } from '../format/labels.ts';

const LONGEST_SHOWN = 2000;

export interface JudgedNote {
  note: Note;
  verdict: NoteVerdict;
  corrected: boolean;
}

export interface NoteView extends JudgedNote {
  person: PersonView;
  badge: Badge;
  where: { title: string; url: string | null };
  /** The text before the marked sentence, the sentence, and the text after it. */
  parts: [string, string, string];
}

/** Kith's own notes are read afresh, so that a deleted one is gone at once. */
export async function currentNotes({ stored, course }: Staff): Promise<Note[]> {
  const written = await listGoalNotes(stored.key);
  return [
    ...notesOf(course),
    ...written.map((note): Note => ({ ...note, source: { kind: 'kith' } })),
  ];
}

/** The notes in scope with today's corrections: those to review first, then the newest. */
export async function judgedNotes(staff: Staff): Promise<JudgedNote[]> {
  const { stored, scope, results } = staff;
  const [notes, corrections] = await Promise.all([
    currentNotes(staff),
    listGoalCorrections(stored.key),
  ]);
  const corrected = new Map(corrections.map(({ noteId, hasGoal }) => [noteId, hasGoal]));
  return notes
    .filter(({ authorId }) => scope.ids.has(authorId))
    .map((note) => {
      const scored = results.get(note.authorId)?.notes.find(({ noteId }) => noteId === note.id);
      const verdict = scored ?? verdictOn(note);
      return {
        note,
        verdict: correct(verdict, corrected.get(note.id)),
        corrected: corrected.has(note.id),
      };
    })
    .sort(
      (a, b) =>
        Number(b.verdict.needsReview) - Number(a.verdict.needsReview) ||
        b.note.createdAt - a.note.createdAt,
    );
}

export function noteView(course: Course, judged: JudgedNote): NoteView {
  const { note, verdict } = judged;
  return {
    ...judged,
    person: personView(peopleById(course).get(note.authorId) ?? { id: note.authorId, name: '' }),
    badge: badgeFor(verdict),
    where: placeOf(course, note),
    parts: partsOf(note.text, verdict.sentence ?? [0, 0]),
  };
}

function badgeFor({ hasGoal, needsReview, foreign }: NoteVerdict): Badge {
  if (needsReview) return { label: foreign ? 'Not in English' : 'Kith is unsure', tone: 'warning' };
  return hasGoal ? { label: 'States a goal', tone: 'success' } : { label: 'No goal', tone: '' };
}

function placeOf(course: Course, { id, source }: Note): NoteView['where'] {
  if (source.kind === 'kith') return { title: 'Private note', url: null };
  if (source.kind === 'assignment') {
    return {
      title: course.assignments.find((one) => one.id === source.id)?.title ?? 'Assignment',
      url: null,
    };
  }
  const [topic, post] = [topicsById(course).get(source.id), postsById(course).get(id)];
  return { title: topic?.title ?? 'Discussion', url: topic && post ? linkTo(topic, post) : null };
}

/** A long note is cut to a window that holds the marked sentence. */
function partsOf(text: string, [from, to]: [number, number]): NoteView['parts'] {
  const start = to > LONGEST_SHOWN ? Math.max(0, from - LONGEST_SHOWN / 4) : 0;
  const end = start + LONGEST_SHOWN;
  return [
    (start > 0 ? '…' : '') + text.slice(start, from),
    text.slice(from, Math.min(to, end)),
    text.slice(to, end) + (end < text.length ? '…' : ''),
  ];
}

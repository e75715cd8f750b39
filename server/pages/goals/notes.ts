import { loadPart } from '../../actions/published/load.ts';
import { canvasNotesOf } from '../../analysis/goals/notes.ts';
import type { Note } from '../../analysis/goals/notes.ts';
import type { NoteVerdict } from '../../analysis/goals/types.ts';
import { correct, verdictOn } from '../../analysis/goals/verdicts.ts';
import type { CoursePart } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { peopleById } from '../../course/people.ts';
import type { GoalNote } from '../../course/record.ts';
import { readable } from '../../course/text-parts.ts';
import { linkTo, postsById, topicsById } from '../../course/threads.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { listGoalCorrections } from '../../store/entered/goal-corrections.ts';
import { listGoalNotes } from '../../store/entered/goal-notes.ts';
import { forEachInTurns } from '../../system/turns.ts';
import type { Badge } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';

const LONGEST_SHOWN = 2000;

export interface JudgedNote {
  /** Only one that was written in Kith comes with its text. */
  note: Omit<GoalNote, 'text'> & { text?: string };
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

const scoredNotesOf = memo((scope: Scope) =>
  loadManyDetails(scope.source, scope.ids, ['notes', 'canvasNotes']),
);

/**
 * The notes in scope with today's corrections: those to review first, then the newest. Kith's own
 * are read afresh, so that a deleted one is gone at once.
 */
export async function judgedNotes(staff: Staff): Promise<JudgedNote[]> {
  const { stored, scope } = staff;
  const [scored, written, corrections] = await Promise.all([
    scoredNotesOf(scope),
    listGoalNotes(stored.key),
    listGoalCorrections(stored.key),
  ]);
  const corrected = new Map(corrections.map(({ noteId, hasGoal }) => [noteId, hasGoal]));
  const notes: JudgedNote['note'][] = [
    ...[...scored].flatMap(([authorId, { canvasNotes }]) =>
      canvasNotes.map((note) => ({ ...note, authorId })),
    ),
    ...written.filter(({ authorId }) => scope.ids.has(authorId)),
  ];
  const judged: JudgedNote[] = [];
  await forEachInTurns(notes, (note) => {
    const { id, authorId, text = '' } = note;
    const verdict =
      scored.get(authorId)?.notes.find(({ noteId }) => noteId === id) ?? verdictOn({ id, text });
    judged.push({
      note,
      verdict: correct(verdict, corrected.get(id)),
      corrected: corrected.has(id),
    });
  });
  return judged.sort(
    (a, b) =>
      Number(b.verdict.needsReview) - Number(a.verdict.needsReview) ||
      b.note.createdAt - a.note.createdAt,
  );
}

/** Null for a note that has left Canvas since the list was made. */
export async function noteView(
  { stored, course }: Staff,
  judged: JudgedNote,
): Promise<NoteView | null> {
  const { note, verdict } = judged;
  const content =
    note.text === undefined
      ? await readFromCanvas(stored, note)
      : { text: note.text, where: { title: 'Private note', url: null } };
  return (
    content && {
      ...judged,
      person: personView(peopleById(course).get(note.authorId) ?? { id: note.authorId, name: '' }),
      badge: badgeFor(verdict),
      where: content.where,
      parts: partsOf(content.text, verdict.sentence ?? [0, 0]),
    }
  );
}

async function readFromCanvas(
  stored: StoredCourse,
  { id, authorId }: JudgedNote['note'],
): Promise<{ text: string; where: NoteView['where'] } | null> {
  const part = await loadPart(stored, { studentId: authorId });
  const note = part && canvasNotesOf(part).find((one) => one.id === id);
  return note ? { text: note.text, where: placeOf(part, note) } : null;
}

function badgeFor({ hasGoal, needsReview, foreign }: NoteVerdict): Badge {
  if (needsReview) return { label: foreign ? 'Not in English' : 'Kith is unsure', tone: 'warning' };
  return hasGoal ? { label: 'States a goal', tone: 'success' } : { label: 'No goal', tone: '' };
}

function placeOf(course: CoursePart, { id, source }: Note): NoteView['where'] {
  if (source.kind === 'assignment') {
    return {
      title: course.assignments.find((one) => one.id === source.id)?.title ?? 'Assignment',
      url: null,
    };
  }
  const post = postsById(course).get(id);
  const topic = post && topicsById(course).get(post.topicId);
  return { title: topic?.title ?? 'Discussion', url: topic ? linkTo(topic, post) : null };
}

/** A long note is cut to a window that holds the marked sentence. */
function partsOf(text: string, [from, to]: [number, number]): NoteView['parts'] {
  const start = to > LONGEST_SHOWN ? Math.max(0, from - LONGEST_SHOWN / 4) : 0;
  const end = start + LONGEST_SHOWN;
  return [
    (start > 0 ? '…' : '') + readable(text.slice(start, from)),
    readable(text.slice(from, Math.min(to, end))),
    readable(text.slice(to, end)) + (end < text.length ? '…' : ''),
  ];
}

import type { Course, CourseOutline, CoursePart } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { isStudent } from '../../course/people.ts';
import type { GoalNote, Id, Topic } from '../../course/record.ts';
import { isListed, postsById } from '../../course/threads.ts';
import { proposeGoalPrompts } from './prompts.ts';

/** Anything that a student wrote when asked for their goals. */
export interface Note extends GoalNote {
  source: { kind: 'kith' } | { kind: 'topic' | 'assignment'; id: Id };
}

/** The topics whose entries count as goal notes: the staff's choice, or else Kith's proposal. */
export const goalTopicsOf = memo((course: CourseOutline): Topic[] => {
  const ids = course.settings.goalTopicIds ?? proposeGoalPrompts(course);
  return course.topics.filter((topic) => isListed(topic, ids));
});

const postedNotesOf = memo((course: CoursePart): Note[] => {
  const kinds = new Map(goalTopicsOf(course).map(({ id, kind }) => [id, kind]));
  if (kinds.size === 0) return [];
  return course.posts
    .filter(({ topicId }) => kinds.has(topicId))
    .flatMap(({ id, topicId, parentId, authorId, createdAt, text }) => {
      const kind = kinds.get(topicId);
      if (authorId === null) return [];
      // In an open topic, the top-level entries hang under the topic's own text.
      const topLevel =
        parentId === null ||
        (kind === 'open' && postsById(course).get(parentId)?.parentId === null);
      return topLevel
        ? { id, authorId, createdAt, text, source: { kind: 'topic', id: topicId } }
        : [];
    });
});

const submittedNotesOf = memo(({ duties, settings }: CoursePart): Note[] =>
  duties.flatMap(({ assignmentId, studentId, submittedAt, text }) =>
    text !== undefined && submittedAt !== null && settings.goalAssignmentIds.includes(assignmentId)
      ? {
          id: `assignment-${assignmentId}-${studentId}`,
          authorId: studentId,
          createdAt: submittedAt,
          text,
          source: { kind: 'assignment', id: assignmentId },
        }
      : [],
  ),
);

function isStudentsNote(course: CourseOutline, { authorId, text }: Note): boolean {
  return isStudent(course, authorId) && text.trim() !== '';
}

/** Students' notes under goal prompts and in goal assignments. */
export function canvasNotesOf(course: CoursePart): Note[] {
  return [...postedNotesOf(course), ...submittedNotesOf(course)].filter((note) =>
    isStudentsNote(course, note),
  );
}

/** Those and the notes from their Kith pages, oldest first. */
export const notesOf = memo((course: Course): Note[] =>
  course.goalNotes
    .map((note): Note => ({ ...note, source: { kind: 'kith' } }))
    .filter((note) => isStudentsNote(course, note))
    .concat(canvasNotesOf(course))
    .sort((a, b) => a.createdAt - b.createdAt),
);

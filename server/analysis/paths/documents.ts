import type { Course } from '../../course/course.ts';
import { isStudent } from '../../course/people.ts';
import type { Id, Post } from '../../course/record.ts';
import { threadsOf } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { notesOf } from '../goals/notes.ts';
import { contentWords, postWords } from '../text/words.ts';

/** A `follow-up` is written in the student's own thread, a `reply` in someone else's. */
export const DOCUMENT_TYPES = ['opening', 'reply', 'follow-up', 'goal-note', 'submission'] as const;

export type DocumentType = (typeof DOCUMENT_TYPES)[number];

export interface Document {
  authorId: Id;
  at: Time;
  type: DocumentType;
  /** The discussion that it was posted in. */
  topicId?: Id;
  /** Null where Kith holds no text, as for a submission. */
  words: string[] | null;
}

/** Everything that students wrote or handed in. */
export function documentsOf(course: Course): Document[] {
  const notes = notesOf(course);
  const noteIds = new Set(notes.flatMap(({ id, source }) => (source.kind === 'topic' ? id : [])));
  const typeOf = ({ parentId, threadId, authorId }: Post): DocumentType => {
    if (parentId === null) return 'opening';
    return threadsOf(course).get(threadId)?.opening.authorId === authorId ? 'follow-up' : 'reply';
  };
  return [
    ...course.posts.flatMap((post): Document | [] => {
      const { id, topicId, authorId, createdAt: at, text } = post;
      if (!isStudent(course, authorId) || noteIds.has(id)) return [];
      return {
        authorId,
        at,
        topicId,
        type: typeOf(post),
        words: text === '' ? null : postWords(course, post),
      };
    }),
    ...notes.map(({ authorId, createdAt: at, text }): Document => ({
      authorId,
      at,
      type: 'goal-note',
      words: contentWords(course, text),
    })),
    ...course.duties.flatMap(({ studentId: authorId, submittedAt: at }): Document | [] =>
      at !== null && isStudent(course, authorId)
        ? { authorId, at, type: 'submission', words: null }
        : [],
    ),
  ];
}

import { courseAt } from '../../server/course/course.ts';
import { emptyRecord } from '../../server/course/record.ts';
import type { Audience, CourseRecord, Person, Post, Topic } from '../../server/course/record.ts';

/** A Monday. */
export const START = Date.parse('2026-01-05T00:00:00Z');

export const student = (id: string, more: Partial<Person> = {}): Person => ({
  ...{ id, name: id, role: 'student', sectionIds: [], visits: null },
  enrolments: [{ from: 0, to: null }],
  ...more,
});

export const topic = (
  id: string,
  audience: Partial<Audience> = {},
  more: Partial<Topic> = {},
): Topic => ({
  ...{ id, kind: 'prompt', title: id, text: '', createdAt: 0, dueAt: null, url: null },
  ...{ group: null, assignmentId: null, anonymous: false },
  audience: {
    ...{ closed: false, postFirst: false },
    rules: [{ to: { kind: 'everyone' }, opensAt: null, closesAt: null }],
    ...audience,
  },
  ...more,
});

export const post = (
  id: string,
  authorId: string | null,
  createdAt: number,
  more: Partial<Post> = {},
): Post => ({
  ...{ id, topicId: 't', threadId: id, parentId: null, authorId, createdAt },
  ...{ text: 'Words', mentionIds: [], deleted: false },
  ...more,
});

export const courseOf = (asOf: number, record: Partial<CourseRecord>) =>
  courseAt({ ...emptyRecord(), ...record }, asOf);

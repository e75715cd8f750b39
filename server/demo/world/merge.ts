import type { Id } from '../../course/record.ts';
import { ltiIdsIn } from './lti-ids.ts';
import { enrolmentsOf, groupsOf } from './roster.ts';
import type { SimCourse, World } from './types.ts';
import { userOf } from './world.ts';

/** Canvas's "Merge with another user". Rows change owner, and keep their ids and dates. */
export function mergeUsers(world: World, fromId: Id, intoId: Id, tokens: { userId: Id }[]): void {
  const [from, into] = [userOf(world, fromId), userOf(world, intoId)];
  for (const course of world.courses.filter((each) => each.enrolments.has(fromId))) {
    into.pastLtiIds.push({ ...ltiIdsIn(course, from), courseId: course.id });
    moveEnrolments(course, fromId, intoId);
    moveWork(course, fromId, intoId);
  }
  for (const token of tokens) if (token.userId === fromId) token.userId = intoId;
  from.mergedIntoId = intoId;
}

/** One that the survivor has too stays behind, deleted. */
function moveEnrolments(course: SimCourse, fromId: Id, intoId: Id): void {
  const [rows, own] = [enrolmentsOf(course, fromId), enrolmentsOf(course, intoId)];
  for (const row of rows) {
    const isDouble = own.some((each) => each.role === row.role && each.sectionId === row.sectionId);
    if (isDouble) row.state = 'deleted';
    else if (row.state !== 'deleted') row.userId = intoId;
  }
  const all = [...own, ...rows];
  for (const id of [fromId, intoId]) {
    course.enrolments.set(
      id,
      all.filter(({ userId }) => userId === id),
    );
  }
  for (const { memberIds } of groupsOf(course)) if (memberIds.delete(fromId)) memberIds.add(intoId);
}

/** Mentions are part of a post's text, and go on naming the old account. */
function moveWork(course: SimCourse, fromId: Id, intoId: Id): void {
  const reassign = (rows: Iterable<{ authorId: Id | null }>): void => {
    for (const row of rows) if (row.authorId === fromId) row.authorId = intoId;
  };
  for (const topic of course.topics.values()) {
    reassign([topic, ...topic.entries.values()]);
    topic.version += 1;
  }
  for (const { submissions } of course.assignments) {
    const own = submissions.get(fromId);
    if (own) submissions.set(intoId, Object.assign(own, { userId: intoId }));
    submissions.delete(fromId);
    for (const { comments } of submissions.values()) reassign(comments);
  }
  for (const revision of course.pages.flatMap(({ revisions }) => revisions))
    if (revision.editorId === fromId) revision.editorId = intoId;
}

// What the admin is told of a class. A figure about too few is never stored, so no total holds it.
import type { Snapshot } from '../../analysis/score.ts';
import { isAnswered } from '../../course/answers.ts';
import { takesThreadedReplies } from '../../course/audience.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import { indexById } from '../../course/people.ts';
import { isExcluded, threadsOf } from '../../course/threads.ts';
import type { Span } from '../../course/time.ts';
import type { CourseFigures } from '../../store/courses.ts';
import { listFollowUps } from '../../store/entered/follow-ups.ts';
import { listEverFlaggedIds } from '../../store/observed/flag-history.ts';
import { latestByStudent } from '../follow-ups/rules.ts';

/** The fewest students from whom a figure may be drawn. */
export const FEWEST_FOR_ADMINS = 10;

/** Of the students who are enrolled now. */
export async function figuresOf(
  courseKey: string,
  course: Course,
  snapshot: Snapshot,
): Promise<CourseFigures | undefined> {
  if (snapshot.students.length < FEWEST_FOR_ADMINS) return undefined;
  return {
    from: snapshot.attention.calendar.startAt,
    week: latestWeek(course, snapshot),
    posts: answeredPosts(course, snapshot),
    flags: await flagsSoFar(courseKey, course, snapshot),
  };
}

function latestWeek(course: Course, { students, attention }: Snapshot): CourseFigures['week'] {
  const index = weeksOfClass(attention.calendar).at(-1) ?? -1;
  const week = attention.calendar.weeks[index];
  if (!week) return null;
  const { from, to } = week;
  const connected = students.filter(({ participation }) => participation.weekly[index]).length;
  return isPartlyUnread(course, { from, to }) ? null : { from, to, connected };
}

function answeredPosts(course: Course, { students, attention }: Snapshot): CourseFigures['posts'] {
  if (isPartlyUnread(course, { from: attention.calendar.startAt, to: Infinity })) return null;
  const enrolled = indexById(students);
  const posts = [...threadsOf(course).values()]
    .filter(({ topic }) => takesThreadedReplies(topic) && !isExcluded(course, topic.id))
    .map(({ opening }) => opening)
    .filter(({ authorId }) => authorId !== null && enrolled.has(authorId));
  if (new Set(posts.map(({ authorId }) => authorId)).size < FEWEST_FOR_ADMINS) return null;
  return { count: posts.length, answered: posts.filter((post) => isAnswered(course, post)).length };
}

async function flagsSoFar(
  courseKey: string,
  { unflaggedIds }: Course,
  { students, attention }: Snapshot,
): Promise<CourseFigures['flags']> {
  const ids = new Set([...(await listEverFlaggedIds(courseKey)), ...attention.order]);
  for (const id of unflaggedIds) ids.delete(id);
  const flaggedIds = students.map(({ id }) => id).filter((id) => ids.has(id));
  // Nobody could have been flagged, which is not to say that nobody needed it.
  if (flaggedIds.length === 0 && attention.quiet !== null) return null;
  const followedUp = latestByStudent(await listFollowUps(courseKey, flaggedIds)).size;
  return { flagged: flaggedIds.length, followedUp };
}

/** Students may have done things then that Kith has not seen. */
function isPartlyUnread(course: Course, { from, to }: Span): boolean {
  return course.gaps
    .filter(({ topicId }) => topicId === null || !isExcluded(course, topicId))
    .some(({ source, unseen }) =>
      unseen ? unseen.from < to && from < unseen.to : source === 'topic',
    );
}

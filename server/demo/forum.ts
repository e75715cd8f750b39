import type { Course } from '../course/course.ts';
import type { Id } from '../course/record.ts';
import { threadsOf } from '../course/threads.ts';
import type { Thread } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { addCast } from './sample/people.ts';
import { nameOf } from './sample/wording.ts';
import { wholeSecond } from './world/clock.ts';
import { addTopic, post } from './world/discussions.ts';
import { enrol, visit } from './world/roster.ts';
import type { SimCourse, World } from './world/types.ts';
import { addCourse, addUser, createWorld } from './world/world.ts';

/**
 * A school whose course is a forum from a posts file, moved in time so that its as-of time is now.
 * People whom the file does not name get invented names.
 */
export function worldFromForum(forum: Course): World {
  const world = createWorld();
  const shift = world.clock.now() - forum.asOf;
  const moved = (at: Time): Time => wholeSecond(at + shift);
  const course = addCourse(world, forum.name, { code: 'Forum', timeZone: forum.calendar.timeZone });
  addCast(course, moved(forum.posts[0]?.createdAt ?? forum.asOf));

  const userIds = new Map<Id | null, Id>();
  forum.people.forEach(({ id, name, role, enrolments }, index) => {
    const user = addUser(world, name === id ? nameOf(index) : name);
    const createdAt = moved(enrolments[0]?.from ?? forum.asOf);
    enrol(course, user.id, role === 'student' ? 'student' : 'teacher', { createdAt });
    userIds.set(id, user.id);
  });
  for (const thread of threadsOf(forum).values()) addThread(course, thread, userIds, moved);
  return world;
}

/** The thread's first post becomes a topic, and the rest its entries. */
function addThread(
  course: SimCourse,
  { topic: source, opening, posts }: Thread,
  userIds: Map<Id | null, Id>,
  moved: (at: Time) => Time,
): void {
  const authorId = userIds.get(opening.authorId) ?? null;
  const topic = addTopic(course, source.title || 'Untitled', {
    authorId,
    text: opening.text,
    createdAt: moved(opening.createdAt),
  });
  const entryIds = new Map<Id | null, Id>();
  for (const { id, parentId, authorId: fileId, text, createdAt } of posts) {
    const [writerId = null, at] = [userIds.get(fileId), moved(createdAt)];
    if (writerId !== null) visit(course, writerId, at);
    if (id === opening.id) continue;
    const entry = post(topic, { authorId: writerId, parentId: entryIds.get(parentId), text, at });
    entryIds.set(id, entry.id);
  }
}

import type { Course } from '../course/course.ts';
import type { Id, Post, Topic } from '../course/record.ts';
import { postsByTopic } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { addCast } from './sample/people.ts';
import { nameOf } from './sample/wording.ts';
import { wholeSecond } from './world/clock.ts';
import { addAssignment, submit } from './world/coursework.ts';
import { addTopic, deleteEntry, post } from './world/discussions.ts';
import { drop, enrol } from './world/roster.ts';
import type { SimCourse, World } from './world/types.ts';
import { addCourse, addUser, createWorld, required } from './world/world.ts';

/**
 * A school whose course is a forum from a posts file, moved in time so that its as-of time is now.
 * People whom the file does not name get invented names, and goal notes become a text assignment.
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
    const leftAt = enrolments.at(-1)?.to ?? null;
    if (leftAt !== null) drop(course, user.id, 'deleted', moved(leftAt));
    userIds.set(id, user.id);
  });
  for (const topic of forum.topics)
    copyTopic(course, topic, postsByTopic(forum).get(topic.id) ?? [], userIds, moved);
  if (forum.goalNotes.length > 0) {
    const goals = addAssignment(course, 'Your goals', { submissionType: 'online_text_entry' });
    for (const { authorId, text, createdAt } of forum.goalNotes) {
      submit(goals, required(userIds.get(authorId), 'author'), { text, at: moved(createdAt) });
    }
  }
  // A posts file does not say who was reading, so neither does this Canvas.
  for (const row of [...course.enrolments.values()].flat()) row.denied = ['read_reports'];
  return world;
}

/** An open topic's first post becomes its text, and all other posts its entries. */
function copyTopic(
  course: SimCourse,
  source: Topic,
  posts: Post[],
  userIds: Map<Id | null, Id>,
  moved: (at: Time) => Time,
): void {
  const opening = source.kind === 'open' ? posts[0] : undefined;
  const topic = addTopic(course, source.title || 'Untitled', {
    authorId: userIds.get(opening?.authorId ?? null) ?? null,
    text: (opening ?? source).text,
    createdAt: moved((opening ?? source).createdAt),
  });
  const entryIds = new Map<Id | null, Id>();
  for (const { id, parentId, authorId, text, createdAt, deleted } of posts) {
    if (id === opening?.id) continue;
    const entry = post(topic, {
      authorId: userIds.get(authorId) ?? null,
      parentId: entryIds.get(parentId),
      text,
      at: moved(createdAt),
    });
    if (deleted) deleteEntry(topic, entry.id);
    entryIds.set(id, entry.id);
  }
}

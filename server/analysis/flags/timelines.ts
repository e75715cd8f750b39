import { assetAuthorsOf, AUTHORING_ACTIONS } from '../../course/assets.ts';
import { derived } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { exchangesOf } from '../../course/exchanges.ts';
import type { CourseEvent, Id, Person } from '../../course/record.ts';
import { compareIds } from '../../course/people.ts';
import { HOUR } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';

/** One side of an exchange. SuiteC's export and anonymous reviews do not name the other side. */
export interface Contact {
  at: Time;
  peerId: Id | null;
}

/** What one student did and received, whatever the source. Each list is oldest first. */
export interface Timeline {
  student: Person;
  /** Posts and comments, and shared work where the source has no posts. */
  wrote: Time[];
  gave: Contact[];
  received: Contact[];
  /** Any other sign that they were in the course, at most one an hour. */
  seen: Time[];
}

const RECEIVED_COMMENTS = new Set(['get_asset_comment', 'get_asset_comment_reply']);

/** Every student, the dropped included, ordered by id. */
export const timelinesOf = derived((course): Map<Id, Timeline> => {
  const timelines = new Map<Id, Timeline>(
    course.people
      .filter(({ role }) => role === 'student')
      .sort((a, b) => compareIds(a.id, b.id))
      .map((student) => [student.id, { student, wrote: [], gave: [], received: [], seen: [] }]),
  );
  for (const { authorId, createdAt } of course.posts) {
    if (authorId !== null) timelines.get(authorId)?.wrote.push(createdAt);
  }
  for (const { fromId, toId, at } of exchangesOf(course)) {
    timelines.get(fromId)?.gave.push({ at, peerId: toId });
    timelines.get(toId)?.received.push({ at, peerId: fromId });
  }
  for (const event of course.events) {
    const timeline = timelines.get(event.actorId);
    if (timeline) addEvent(course, timeline, event);
  }
  for (const timeline of timelines.values()) {
    timeline.seen = [...timeline.seen, ...(timeline.student.visits ?? [])].sort((a, b) => a - b);
    timeline.wrote.sort((a, b) => a - b);
    timeline.gave.sort((a, b) => a.at - b.at);
    timeline.received.sort((a, b) => a.at - b.at);
  }
  return timelines;
});

function addEvent(course: Course, timeline: Timeline, { action, assetId, at }: CourseEvent): void {
  const hasPosts = course.posts.length > 0;
  // Where the work's authors are known, `exchangesOf` has already paired the two sides.
  const isUnpaired = (): boolean => assetId === null || !assetAuthorsOf(course).has(assetId);
  if (action.startsWith('get_')) {
    const isReply = action === 'get_discussion_entry_reply' && !hasPosts;
    if (isReply || (RECEIVED_COMMENTS.has(action) && isUnpaired())) {
      timeline.received.push({ at, peerId: null });
    }
  } else if (action === 'asset_comment') {
    timeline.wrote.push(at);
    if (isUnpaired()) timeline.gave.push({ at, peerId: null });
  } else if (!hasPosts && AUTHORING_ACTIONS.has(action)) {
    timeline.wrote.push(at);
  } else if (at - (timeline.seen.at(-1) ?? -Infinity) >= HOUR) {
    timeline.seen.push(at);
  }
}

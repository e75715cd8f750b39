import { forEachActivity } from '../course/activities.ts';
import type { Course } from '../course/course.ts';
import { studentsOf } from '../course/people.ts';
import type { Id } from '../course/record.ts';

/** The default weights of SuiteC's Engagement Index. Any other action earns nothing. */
const POINTS = new Map([
  ['submit_assignment', 20],
  ['export_whiteboard', 10],
  ['add_asset', 5],
  ['discussion_topic', 5],
  ['asset_comment', 3],
  ['discussion_entry', 3],
  ['like', 1],
  ['pin_asset', 1],
  ['get_like', 1],
  ['get_pin_asset', 1],
  ['get_asset_comment', 1],
  ['get_asset_comment_reply', 1],
  ['get_discussion_entry_reply', 1],
  ['dislike', -1],
  ['get_dislike', -1],
]);

export function earnsPoints(action: string): boolean {
  return POINTS.has(action);
}

/** Each enrolled student's Engagement Index points. Answering oneself earns none. */
export function engagementPoints(course: Course): Map<Id, number> {
  const totals = new Map(studentsOf(course).map(({ id }) => [id, 0]));
  forEachActivity(course, ({ actorId, action, answered }) => {
    const points = POINTS.get(action);
    if (points === undefined || answered?.authorId === actorId) return;
    const total = totals.get(actorId);
    if (total !== undefined) totals.set(actorId, total + points);
  });
  return totals;
}

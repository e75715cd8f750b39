import type { Course } from './course.ts';
import { memo } from './memo.ts';
import type { Id } from './record.ts';

/** The actions by which someone makes, or helps to make, an asset. */
export const AUTHORING_ACTIONS: ReadonlySet<string> = new Set([
  'add_asset',
  'discussion_entry',
  'discussion_topic',
  'edit_page',
  'export_whiteboard',
  'submit_assignment',
]);

/** The authors of each asset that the events name. Group work has several. */
export const assetAuthorsOf = memo((course: Course): Map<Id, Set<Id>> => {
  const authors = new Map<Id, Set<Id>>();
  for (const { action, assetId, actorId } of course.events) {
    if (assetId === null || !AUTHORING_ACTIONS.has(action)) continue;
    authors.set(assetId, (authors.get(assetId) ?? new Set<Id>()).add(actorId));
  }
  return authors;
});

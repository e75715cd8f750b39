import { z } from 'zod';
import type { CourseEvent, Gap, Id } from '../course/record.ts';
import { id, optionalId, orElse, text, time } from './fields.ts';
import { gapFor, gapsFrom } from './gaps.ts';
import type { Unread } from './gaps.ts';
import { readListing, withKnown } from './lists.ts';
import type { Listing } from './lists.ts';
import { keyOfEvent } from './order.ts';
import type { Sync } from './reading.ts';
import type { Roster } from './roster.ts';

const editor = orElse(z.object({ id: optionalId }), { id: null });
export const pageRow = z.object({ page_id: id, editing_roles: text, last_edited_by: editor });
export const revisionRow = z.object({ updated_at: time, edited_by: editor });

const HISTORIES: Unread = {
  source: 'pages',
  routes: ['coursePages', 'groupPages', 'courseRevisions', 'groupRevisions'],
  what: "every page's history",
  effect: 'shared editing may be missing',
};

/**
 * Students' edits to the pages of the course and of its groups. No page's text is read. They are
 * read nightly, and hourly after a fault.
 */
export async function readPageEdits(
  sync: Sync,
  roster: Roster,
): Promise<{ events: CourseEvent[]; gaps: Gap[] }> {
  const { previous, depth } = sync;
  const known = previous?.facts.events.filter(({ action }) => action === 'edit_page') ?? [];
  const gaps = gapsFrom(previous, ['pages']);
  const isRetry = depth === 'routine' && gaps.some(({ isFault }) => isFault);
  if (depth !== 'full' && !isRetry) return { events: known, gaps };

  const groupIds = [null, ...roster.groups.map((group) => group.id)];
  const lists = (await Promise.all(groupIds.map((id) => readEditsIn(sync, roster, id)))).flat();
  const events = lists.flatMap(({ rows }) => rows);
  return lists.every(({ isWhole }) => isWhole)
    ? { events, gaps: [] }
    : { events: withKnown(events, known, keyOfEvent), gaps: [gapFor(sync, HISTORIES)] };
}

async function readEditsIn(
  { client, courseId }: Sync,
  { studentIds }: Roster,
  groupId: Id | null,
): Promise<Listing<CourseEvent>[]> {
  const owner = groupId === null ? 'course' : 'group';
  const ownerId = groupId ?? courseId;
  const pages = await readListing(client, { route: `${owner}Pages`, ids: [ownerId] }, pageRow);
  const isStudent = (userId: Id | null): userId is Id => userId !== null && studentIds.has(userId);
  const shared = pages.rows.filter(
    (page) =>
      groupId !== null ||
      /students|members|public/.test(page.editing_roles) ||
      isStudent(page.last_edited_by.id),
  );
  const histories = shared.map(async ({ page_id: pageId }) => {
    // A bare id could be taken for another page's title.
    const ids = [ownerId, `page_id:${pageId}`];
    const { rows, isWhole } = await readListing(
      client,
      { route: `${owner}Revisions`, ids },
      revisionRow,
    );
    const edits = rows.flatMap(({ updated_at: at, edited_by: { id: actorId } }) =>
      isStudent(actorId) ? { actorId, action: 'edit_page', at, assetId: `page-${pageId}` } : [],
    );
    return { rows: edits, isWhole };
  });
  return [{ rows: [], isWhole: pages.isWhole }, ...(await Promise.all(histories))];
}

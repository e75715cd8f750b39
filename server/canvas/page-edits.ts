import { z } from 'zod';
import type { CourseEvent, Gap, Id } from '../course/record.ts';
import { unlessRefused } from './errors.ts';
import { id, optionalId, orElse, text, time } from './fields.ts';
import type { Sync } from './reading.ts';
import type { Roster } from './roster.ts';

const editor = orElse(z.object({ id: optionalId }), { id: null });
const pageRow = z.object({ page_id: id, editing_roles: text, last_edited_by: editor });
const revisionRow = z.object({ updated_at: time, edited_by: editor });

const NO_PAGES: Gap = {
  source: 'pages',
  topicId: null,
  explanation:
    "The connected account may not read every page's history, so shared editing may be missing.",
};

/** Students' edits to the pages of the course and of its groups. No page's text is read. */
export async function readPageEdits(
  sync: Sync,
  roster: Roster,
): Promise<{ events: CourseEvent[]; gaps: Gap[] }> {
  const groupIds = [null, ...roster.groups.map((group) => group.id)];
  const byPage = (
    await Promise.all(groupIds.map((groupId) => readEditsIn(sync, roster, groupId)))
  ).flat();
  return {
    events: byPage.flatMap((edits) => edits ?? []),
    gaps: byPage.includes(null) ? [NO_PAGES] : [],
  };
}

/** Null stands for what Canvas refused. */
async function readEditsIn(
  { client, courseId }: Sync,
  { studentIds }: Roster,
  groupId: Id | null,
): Promise<(CourseEvent[] | null)[]> {
  const owner = groupId === null ? 'course' : 'group';
  const ownerId = groupId ?? courseId;
  const pages = await unlessRefused(
    client.list({ route: `${owner}Pages`, ids: [ownerId] }, pageRow),
  );
  if (!pages) return [null];
  const isStudent = (userId: Id | null): userId is Id => userId !== null && studentIds.has(userId);
  const shared = pages.filter(
    (page) =>
      groupId !== null ||
      /students|members|public/.test(page.editing_roles) ||
      isStudent(page.last_edited_by.id),
  );
  return Promise.all(
    shared.map(async ({ page_id: pageId }) => {
      // A bare id could be taken for another page's title.
      const ids = [ownerId, `page_id:${pageId}`];
      const revisions = await unlessRefused(
        client.list({ route: `${owner}Revisions`, ids }, revisionRow),
      );
      const edits = revisions?.flatMap(({ updated_at: at, edited_by: { id: actorId } }) =>
        isStudent(actorId) ? { actorId, action: 'edit_page', at, assetId: `page-${pageId}` } : [],
      );
      return edits ?? null;
    }),
  );
}

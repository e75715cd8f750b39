// Entries by id. Unlike a topic's view, this is never cached, so it shows edits and deletions at once.
import type { Id } from '../course/record.ts';
import { GONE, markOfText } from './checks.ts';
import { entryRow, readEntries } from './entries.ts';
import type { EntryPlace } from './entries.ts';
import { unlessRefused } from './errors.ts';
import { fromHtml } from '../course/html.ts';
import type { Mark } from './marks.ts';
import type { CourseSource } from './source.ts';

export const IDS_PER_REQUEST = 100;

/** Converting an entry's HTML costs more than fetching it, so each mark is made when it is needed. */
export type EntryMarks = Map<Id, () => Mark>;

/** Null for a key that lacks the route, and for a list that one erased entry has made Canvas refuse. */
export async function readListedMarks(
  { client, courseId }: CourseSource,
  place: EntryPlace,
  block: Id[],
): Promise<EntryMarks | null> {
  const route = place.groupId === null ? 'courseEntryList' : 'groupEntryList';
  const ids = [place.groupId ?? courseId, place.row.id];
  const list = await unlessRefused(
    client.listSome({ route, ids, query: { ids: block } }, entryRow),
  );
  if (!list) return null;
  return new Map(
    list.rows.map(({ id, deleted, message }) => [
      id,
      () => (deleted ? GONE : markOfText(fromHtml(message ?? '').text)),
    ]),
  );
}

/** The marks of all the live entries, by the topic's view. Null if it is not whole. */
export async function readViewedMarks(
  source: CourseSource,
  place: EntryPlace,
): Promise<EntryMarks | null> {
  const entries = await readEntries(source, place, false, { posts: [] });
  if (!entries || entries === 'unchanged' || !entries.isWhole) return null;
  const live = entries.posts.filter(({ deleted }) => !deleted);
  return new Map(live.map(({ id, text }) => [id, () => markOfText(text)]));
}

// Entries by id. Unlike a topic's view, this is never cached, so it shows edits and deletions at once.
import { chunksOf } from '../course/chunks.ts';
import type { Id } from '../course/record.ts';
import { GONE, markOfText } from './checks.ts';
import { entryRow, readEntries } from './entries.ts';
import type { EntryPlace } from './entries.ts';
import { unlessRefused, unlessUnread } from './errors.ts';
import { fromHtml } from '../course/html.ts';
import type { Mark } from './marks.ts';
import type { CourseSource } from './source.ts';

const IDS_PER_REQUEST = 100;

type EntryMarks = Map<Id, Mark | null>;

/**
 * The marks of the wanted entries, null where Canvas would not tell, and of some `likely` ones. Those
 * are asked for in fixed blocks, so that a whole class's pages need each block once.
 */
export async function readEntryMarks(
  source: CourseSource,
  place: EntryPlace,
  wantedIds: Id[],
  likelyIds: Id[],
): Promise<EntryMarks> {
  const [wanted, likely] = [new Set(wantedIds), new Set(likelyIds)];
  const blocks = [likelyIds, wantedIds.filter((id) => !likely.has(id))].flatMap((ids) =>
    chunksOf(ids, IDS_PER_REQUEST),
  );
  const needed = blocks.filter((ids) => ids.some((id) => wanted.has(id)));
  const marks = await unlessUnread(readBlocks(source, place, needed));
  return new Map([...wantedIds.map((id) => [id, null] as const), ...(marks ?? [])]);
}

async function readBlocks(
  source: CourseSource,
  place: EntryPlace,
  blocks: Id[][],
): Promise<EntryMarks> {
  const { client, courseId } = source;
  const route = place.groupId === null ? 'courseEntryList' : 'groupEntryList';
  const ids = [place.groupId ?? courseId, place.row.id];
  const lists = await unlessRefused(
    Promise.all(
      blocks.map((block) => client.listSome({ route, ids, query: { ids: block } }, entryRow)),
    ),
  );
  if (!lists) return readFromView(source, place, blocks.flat());
  return new Map(
    lists
      .flatMap(({ rows }) => rows)
      .map(({ id, deleted, message }) => [
        id,
        deleted ? GONE : markOfText(fromHtml(message ?? '').text),
      ]),
  );
}

/** For a key that lacks the route, and for a list that one erased entry has made Canvas refuse. */
async function readFromView(
  source: CourseSource,
  place: EntryPlace,
  ids: Id[],
): Promise<EntryMarks> {
  const entries = await readEntries(source, place, false, { posts: [] });
  if (!entries || entries === 'unchanged' || !entries.isWhole) return new Map();
  const live = new Map(
    entries.posts.filter(({ deleted }) => !deleted).map(({ id, text }) => [id, text]),
  );
  return new Map(
    ids.map((id) => {
      const text = live.get(id);
      return [id, text === undefined ? GONE : markOfText(text)];
    }),
  );
}

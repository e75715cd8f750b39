import type { Id } from '../course/record.ts';
import type { PostRow } from './posts.ts';
import type { FileRoster } from './roster.ts';
import type { Warn } from './text.ts';
import type { TopicRow } from './topics.ts';

const MOST_NAMED = 10;

/** "Pat Okoro (9), 12 and 3 more" */
export function inWords(roster: FileRoster, ids: Id[]): string {
  const names = ids.slice(0, MOST_NAMED).map((id) => {
    const name = roster.get(id)?.name;
    return name && name !== id ? `${name} (${id})` : id;
  });
  return names.join(', ') + (ids.length > MOST_NAMED ? ` and ${ids.length - MOST_NAMED} more` : '');
}

/** `--staff` outranks the files. */
export function appointStaff(roster: FileRoster, ids: Id[], warn: Warn): void {
  for (const id of ids) {
    const member = roster.get(id);
    if (member) member.role = 'staff';
  }
  const unknown = ids.filter((id) => !roster.has(id));
  if (unknown.length > 0) warn(`--staff names ${inWords(roster, unknown)}, whom the files do not.`);
}

/** Of those with no role, takes for staff whoever set a topic and answered nobody else's. */
export function guessStaff(
  roster: FileRoster,
  topics: TopicRow[],
  rows: PostRow[],
  warn: Warn,
): void {
  const setters = new Map(topics.map(({ id, authorId }) => [id, authorId]));
  const candidates = new Set(setters.values());
  for (const { topicId, parentId, authorId } of topics.length > 0 ? rows : []) {
    const isFirstPost = topicId !== null && (parentId === null || parentId === topicId);
    if (isFirstPost && setters.get(topicId) !== authorId) candidates.delete(authorId);
  }
  const hasRoles = [...roster.values()].some(({ role }) => role === 'staff');
  const ids = [...roster].flatMap(([id, { role }]) => (!role && candidates.has(id) ? id : []));
  const advice = 'Name the staff with --staff ID,ID.';
  if (ids.length > 0) {
    appointStaff(roster, ids, warn);
    warn(
      `The files give no role to ${inWords(roster, ids)}, who set topics. Kith took them for staff. ${advice}`,
    );
  } else if (!hasRoles && [...roster.values()].some(({ role }) => !role)) {
    warn(`The files do not say who is staff, so Kith took nobody for staff. ${advice}`);
  }
}

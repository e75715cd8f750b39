import { range, sort } from 'd3-array';
import type { Chance } from '../../server/demo/sample/chance.ts';
import { mayReply } from '../../server/demo/world/access.ts';
import { post } from '../../server/demo/world/discussions.ts';
import { idsWithRole, visit } from '../../server/demo/world/roster.ts';
import type { SimCourse } from '../../server/demo/world/types.ts';

const NEW_SHARE = 0.01;
/** New posts are modelled on this share of the course's posts, the latest. */
const RECENT_SHARE = 0.1;
const MOST_TRIES = 100_000;

/**
 * Adds 1% to the course's posts. Each stands where a recent post does, as a first post or a reply,
 * has the words of another, and is by a student who may write there and has visited to do so.
 */
export function addNewPosts(course: SimCourse, chance: Chance): void {
  const all = [...course.topics.values()].flatMap((topic) =>
    [...topic.entries.values()].map((entry) => ({ topic, entry })),
  );
  const live = all.filter(({ entry }) => !entry.deleted);
  const recent = sort(live, ({ entry }) => -entry.createdAt).slice(0, all.length * RECENT_SHARE);
  const studentIds = idsWithRole(course, 'student');

  const wanted = Math.ceil(all.length * NEW_SHARE);
  let added = 0;
  for (const attempt of range(MOST_TRIES)) {
    if (added === wanted) return;
    const { topic, entry } = chance.pick(recent);
    const authorId = chance.pick(topic.group ? [...topic.group.memberIds] : studentIds);
    if (!mayReply(topic, authorId)) continue;
    const text = `${chance.pick(recent).entry.text} (${attempt})`;
    post(topic, { authorId, parentId: entry.parentId, text });
    visit(course, authorId);
    added++;
  }
  throw new Error('The course has too few open discussions to post in.');
}

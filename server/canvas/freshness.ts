import { max, min, sort } from 'd3-array';
import { memo } from '../course/memo.ts';
import type { Id, Topic } from '../course/record.ts';
import { DAY } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { CourseAccess } from './course-details.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import type { Sync } from './reading.ts';
import type { ListedTopic, CanvasTopic } from './topic-list.ts';

/**
 * `last_reply_at` misses edits, likes and any reply within a minute of the last one. Those
 * mostly come soon after a post, so a topic stays active for this long after its last reply.
 */
const ACTIVE_FOR = DAY;

/** A routine sync checks this many audiences, or this share of them, so that they do not lapse. */
const FEWEST_KEPT_FRESH = 40;
const SHARE_KEPT_FRESH = 1 / 6;

/** The count notices deletions, which never move `last_reply_at`. */
export function entriesMark({ row }: ListedTopic, open: boolean): Mark {
  return markOf(row.last_reply_at, row.discussion_subentry_count, open);
}

/** Everything in a list that bears on who may see a topic. */
export const audienceMark = memo((row: CanvasTopic, access: CourseAccess): Mark => {
  const { title, message, author, last_reply_at, discussion_subentry_count, ...settings } = row;
  return markOf(settings, access);
});

export function needsEntries(sync: Sync, topic: ListedTopic, open: boolean): boolean {
  const { depth, previous, now, quotedTopicIds } = sync;
  const { id, last_reply_at: lastReplyAt, discussion_subentry_count: count } = topic.row;
  return (
    depth === 'full' ||
    previous?.memory.topics[id]?.entries !== entriesMark(topic, open) ||
    (count !== 0 && now - (lastReplyAt ?? -Infinity) < ACTIVE_FOR) ||
    (depth === 'routine' && quotedTopicIds.includes(id))
  );
}

/** Whether a topic is new, or its list shows a change to who may see it. */
export function hasNewAudience(
  { previous }: Sync,
  { row, root }: ListedTopic,
  access: CourseAccess,
): boolean {
  return previous?.memory.topics[row.id]?.audience !== audienceMark(root, access);
}

/** What has changed across the course since the last sync. */
export interface Changes {
  roster: boolean;
  modules: boolean;
}

/** The ids of the roots whose audience this sync checks. */
export function audiencesToCheck(
  sync: Sync,
  listed: ListedTopic[],
  access: CourseAccess,
  changes: Changes,
): Set<Id> {
  const known = new Map(sync.previous?.facts.topics.map((topic) => [topic.id, topic]));
  const quotedIds = new Set(sync.depth === 'routine' ? sync.quotedTopicIds : []);
  const needed = listed.filter(
    (topic) =>
      sync.depth === 'full' ||
      changes.modules ||
      hasNewAudience(sync, topic, access) ||
      quotedIds.has(topic.row.id) ||
      (changes.roster && !isForEveryone(known.get(topic.row.id))),
  );
  const rootIds = new Set(needed.map(({ root }) => root.id));
  if (sync.depth !== 'routine') return rootIds;

  const rootCount = listed.filter(({ row, root }) => row === root).length;
  const allowance = Math.max(FEWEST_KEPT_FRESH, rootCount * SHARE_KEPT_FRESH);
  const liveliest = new Set(liveliestFirst(listed, known, sync.now).map(({ root }) => root.id));
  return new Set([...rootIds, ...[...liveliest].slice(0, allowance)]);
}

function isForEveryone(topic: Topic | undefined): boolean {
  return !!topic?.audience.rules.some(({ to }) => to.kind === 'everyone');
}

/** The topics that could be suggested, by how near they are to a reply, their opening or their due date. */
function liveliestFirst(listed: ListedTopic[], known: Map<Id, Topic>, now: Time): ListedTopic[] {
  const candidates = listed.flatMap((topic) => {
    const { audience, dueAt = null, anonymous } = known.get(topic.row.id) ?? {};
    const rules = audience?.rules ?? [];
    const closesAt = max(rules, (rule) => rule.closesAt ?? Infinity) ?? Infinity;
    if (!topic.root.published || anonymous || audience?.closed || closesAt <= now) return [];
    const moments = [
      topic.row.last_reply_at ?? topic.row.created_at,
      dueAt,
      ...rules.map((rule) => rule.opensAt),
    ];
    return { topic, distance: min(moments, (at) => (at === null ? null : Math.abs(at - now))) };
  });
  return sort(candidates, ({ distance }) => distance).map(({ topic }) => topic);
}

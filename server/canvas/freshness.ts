import { memo } from '../course/memo.ts';
import { isEnrolledStudent } from '../course/people.ts';
import type { Id, Topic } from '../course/record.ts';
import { DAY, HOUR, MINUTE } from '../course/time.ts';
import { openingsIn } from './audiences.ts';
import type { AudienceContext, AudiencePlan } from './audiences.ts';
import type { CourseAccess } from './course-access.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import type { Sync } from './reading.ts';
import type { ListedTopic, CanvasTopic } from './topic-list.ts';

/**
 * `last_reply_at` misses edits, likes and any reply within a minute of the last one. Those
 * mostly come soon after a post, so a topic stays active for this long after its last reply.
 */
const ACTIVE_FOR = DAY;

/** No list shows a module's overrides, so routine syncs take turns at the audiences. */
const TURNS = { fewestEach: 20, most: 6 };

/** Canvas notes a student's activity only every few minutes. */
const ACTIVITY_LAG = 10 * MINUTE;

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
  const { depth, previous, now, doubts } = sync;
  const { id, last_reply_at: lastReplyAt, discussion_subentry_count: count } = topic.row;
  return (
    depth === 'full' ||
    previous?.memory.topics[id]?.entries !== entriesMark(topic, open) ||
    (count !== 0 && now - (lastReplyAt ?? -Infinity) < ACTIVE_FOR) ||
    !!doubts?.entries.includes(id)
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

export function planAudiences(
  sync: Sync,
  listed: ListedTopic[],
  context: AudienceContext,
  changes: Changes,
): AudiencePlan {
  const { depth, previous, doubts, now } = sync;
  const known = new Map(previous?.facts.topics.map((topic) => [topic.id, topic]));
  const unsettledIds = new Set([
    ...(doubts?.audiences ?? []),
    ...(previous?.facts.gaps ?? []).flatMap((gap) =>
      gap.source === 'audience' ? gap.topicId : [],
    ),
  ]);
  const needed = listed.filter(
    (topic) =>
      depth === 'full' ||
      changes.modules ||
      hasNewAudience(sync, topic, context.access) ||
      unsettledIds.has(topic.row.id) ||
      (changes.roster && !isForEveryone(known.get(topic.row.id))),
  );
  const afreshIds = new Set(needed.map(({ root }) => root.id));

  const rootIds = listed.flatMap(({ row, root }) => (row === root && row.published ? row.id : []));
  const turns = Math.min(TURNS.most, Math.ceil(rootIds.length / TURNS.fewestEach));
  const inTurn = rootIds.filter(
    (_, index) => depth === 'routine' && index % turns === Math.floor(now / HOUR) % turns,
  );
  const advancing = advancingIn(
    sync,
    context,
    rootIds.flatMap((id) => known.get(id) ?? []),
  );
  return {
    rootIds: new Set([...afreshIds, ...inTurn, ...advancing.keys()]),
    afreshIds,
    advancingIds: new Set([...advancing.values()].flat()),
  };
}

function isForEveryone(topic: Topic | undefined): boolean {
  return !!topic?.audience.rules.some(({ to }) => to.kind === 'everyone');
}

/** For each gated topic, the students who had not reached it and have been in the course since. */
function advancingIn(
  { previous }: Sync,
  { roster }: AudienceContext,
  roots: Topic[],
): Map<Id, Id[]> {
  const since = (previous?.memory.rosterAt ?? 0) - ACTIVITY_LAG;
  const lacksVisits = roster.gaps.some(({ source }) => source === 'last-activity');
  const activeIds = roster.people
    .filter(isEnrolledStudent)
    .filter(({ visits }) => lacksVisits || (visits?.at(-1) ?? -Infinity) > since)
    .map(({ id }) => id);
  return new Map(
    roots.flatMap((topic) => {
      if (!topic.audience.basis?.byProgress || topic.audience.closed) return [];
      const reached = openingsIn(topic);
      const ids = activeIds.filter((id) => !reached.has(id));
      return ids.length > 0 ? [[topic.id, ids] as const] : [];
    }),
  );
}

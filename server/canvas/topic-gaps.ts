import type { Gap, Topic } from '../course/record.ts';
import { gapFor } from './gaps.ts';
import type { Unread } from './gaps.ts';
import type { Sync } from './reading.ts';
import type { ListedTopic } from './topic-list.ts';

/** What a sync made of a source. With `as-before` it did not ask, so any gap stands. */
export type Finding = 'read' | 'unread' | 'as-before';

/** What staff should know about one published topic. */
export function gapsIn(
  sync: Sync,
  { row, root }: ListedTopic,
  topic: Topic,
  findings: { entries: Finding; audience: Finding },
  known: Gap[] = [],
): Gap[] {
  // A student's title is their words, which an erasure would not find here.
  const name = topic.kind === 'open' ? 'a discussion that a student opened' : `“${root.title}”`;
  const topicId = topic.id;
  if (topic.anonymous) {
    const explanation = `Kith does not read ${name}, which is anonymous.`;
    return [{ source: 'anonymous-topic', topicId, explanation }];
  }

  const gapsOf = (finding: Finding, unread: Unread): Gap[] => {
    if (finding === 'as-before') return known.filter(({ source }) => source === unread.source);
    return finding === 'unread' ? [gapFor(sync, unread)] : [];
  };
  return [
    ...gapsOf(findings.entries, {
      source: 'topic',
      topicId,
      routes: ['courseEntries', 'groupEntries'],
      what: `the posts in ${name}`,
      effect: 'some may be missing',
      hidesActivity: true,
      active: { from: row.created_at, to: row.last_reply_at ?? sync.now },
    }),
    ...gapsOf(findings.audience, {
      source: 'audience',
      topicId,
      routes: ['topicDates', 'modules', 'moduleItems', 'groupMemberships', 'groups'],
      what: `who may see ${name}`,
      effect: 'Kith does not suggest it where it cannot tell',
    }),
  ];
}

import { group } from 'd3-array';
import { memo } from '../course/memo.ts';
import { oldestFirst } from '../course/people.ts';
import type { CourseEvent, Gap, Id, Post, Topic } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import { readAssigned } from './audiences.ts';
import type { Assigned } from './audiences.ts';
import { likeEvents, openingPost, readEntries } from './entries.ts';
import { audienceMark, entriesMark, needsEntries } from './freshness.ts';
import { fromHtml } from '../course/html.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import type { Outline } from './outline.ts';
import type { Sync, TopicMarks, TrackProgress } from './reading.ts';
import { gapsIn } from './topic-gaps.ts';
import type { Finding } from './topic-gaps.ts';
import { disallowsReplies, isAnonymous } from './topic-list.ts';
import type { ListedTopic, CanvasTopic } from './topic-list.ts';

export interface TopicReading {
  topic: Topic;
  posts: Post[];
  likes: CourseEvent[];
  gaps: Gap[];
  marks: TopicMarks;
}

/** The last reading, arranged for look-up. */
interface Known {
  topics: Map<Id, Topic>;
  /** By topic, without its opening post. */
  posts: Map<Id, Post[]>;
  openings: Map<Id, Post>;
  likes: Map<Id | null, CourseEvent[]>;
  gaps: Map<Id | null, Gap[]>;
}

interface Content {
  posts: Post[];
  likes: CourseEvent[];
  marks: Omit<TopicMarks, 'audience'>;
  finding: Finding;
}

/** Every listed topic: read again where that is due, and else as it was last read. */
export async function readDiscussions(
  sync: Sync,
  { context, listed, unlisted, gaps, plan }: Outline,
): Promise<TopicReading[]> {
  const known = knownFrom(sync);
  const track = progressTracker(sync);
  // An erased student is no longer among the people, but their topic must not become a prompt.
  const isOpen = ({ row, root }: ListedTopic): boolean =>
    row === root &&
    row.group_topic_children.length === 0 &&
    row.anonymous_state === null &&
    (context.roster.studentIds.has(row.author?.id ?? '') ||
      known.topics.get(row.id)?.kind === 'open');

  // Entries go first: Canvas may need some seconds to build a view, and audiences fill the wait.
  const [contents, assigned] = await Promise.all([
    Promise.all(
      listed.map(async (topic) => {
        const open = isOpen(topic);
        return { topic, open, content: await readContent(sync, known, topic, open, track) };
      }),
    ),
    readAssigned(sync, context, listed, { plan, known: known.topics }, track),
  ]);

  const incompleteIds = new Set(gaps.map(({ topicId }) => topicId));
  const read = contents.map(({ topic: listedTopic, open, content }) => {
    const { row, root } = listedTopic;
    const opening = open ? openingOf(sync, known, listedTopic) : null;
    const checked = assigned.get(root.id);
    const topic = topicFrom(listedTopic, open, content, checked, known.topics.get(row.id));
    // With a copy missing, its group's members would be offered the root in its place.
    if (incompleteIds.has(row.id)) topic.audience.unconfirmed = true;
    const audience = checked && (checked.resolved ? 'read' : 'unread');
    const findings = { entries: content.finding, audience: audience ?? 'as-before' } as const;
    return {
      topic,
      posts: opening ? [opening.post, ...content.posts] : content.posts,
      likes: content.likes,
      gaps: root.published
        ? gapsIn(sync, listedTopic, topic, findings, known.gaps.get(row.id))
        : [],
      marks: {
        ...content.marks,
        ...(opening && { opening: opening.mark }),
        audience: audienceMark(root, context.access),
      },
    };
  });
  return [...read, ...unlisted.map((topic) => asLastRead(known, topic))];
}

/** It is offered to nobody, and read afresh once it is listed again. */
function asLastRead(known: Known, topic: Topic): TopicReading {
  const opening = known.openings.get(topic.id);
  const posts = known.posts.get(topic.id) ?? [];
  return {
    topic: { ...topic, audience: { ...topic.audience, unconfirmed: true } },
    posts: opening ? [opening, ...posts] : posts,
    likes: posts.flatMap((post) => known.likes.get(post.id) ?? []),
    gaps: known.gaps.get(topic.id)?.filter(({ source }) => source === 'anonymous-topic') ?? [],
    marks: { entries: null, audience: '' },
  };
}

function knownFrom({ previous }: Sync): Known {
  const { topics = [], posts = [], events = [], gaps = [] } = previous?.facts ?? {};
  const byTopic = group(posts, (post) => post.topicId);
  const known: Pick<Known, 'posts' | 'openings'> = { posts: new Map(), openings: new Map() };
  for (const [topicId, own] of byTopic) {
    const openingId = openingPostId(topicId);
    const opening = own.find((post) => post.id === openingId);
    if (opening) known.openings.set(topicId, opening);
    known.posts.set(topicId, own.filter((post) => post !== opening).sort(oldestFirst));
  }
  return {
    ...known,
    topics: new Map(topics.map((topic) => [topic.id, topic])),
    likes: group(
      events.filter(({ action }) => action === 'get_like'),
      (event) => event.assetId,
    ),
    gaps: group(gaps, (gap) => gap.topicId),
  };
}

function progressTracker({ onProgress }: Sync): TrackProgress {
  let [started, finished] = [0, 0];
  return async (work) => {
    started++;
    const result = await work;
    onProgress?.(0.1 + (0.85 * ++finished) / started, 'Reading discussions');
    return result;
  };
}

async function readContent(
  sync: Sync,
  known: Known,
  topic: ListedTopic,
  open: boolean,
  track: TrackProgress,
): Promise<Content> {
  if (isAnonymous(topic))
    return { posts: [], likes: [], marks: { entries: null }, finding: 'read' };
  const mark = entriesMark(topic, open);
  const knownLikes = (post: Post): CourseEvent[] => known.likes.get(post.id) ?? [];
  const knownPosts = known.posts.get(topic.row.id) ?? [];
  const kept = (marks: Content['marks'], finding: Finding): Content => ({
    posts: knownPosts,
    likes: knownPosts.flatMap(knownLikes),
    marks,
    finding,
  });
  const { entries: lastMark, view, messages } = trustedMarks(sync, topic);
  // A launch does not wait out the retries of a topic that is known to fail.
  if (sync.depth === 'active' && sync.previous?.memory.topics[topic.row.id]?.failing)
    return kept({ entries: null, failing: true }, 'as-before');
  const entries = needsEntries(sync, topic, open)
    ? await track(
        readEntries(sync, topic, open, {
          posts: knownPosts,
          messages,
          // When the list shows a change, the same view is a stale one, and must be counted again.
          view: lastMark === mark ? view : undefined,
        }),
      )
    : 'unchanged';
  if (!entries) return kept({ entries: null, failing: true }, 'unread');
  if (entries === 'unchanged')
    return kept({ entries: mark, ...(view && { view, messages }) }, 'read');
  const { posts, likes, isWhole, liveCount, marks } = entries;
  // Canvas serves its cached tree while it builds a new one. The counts then disagree.
  const isCurrent = isWhole && liveCount === topic.row.discussion_subentry_count;
  return {
    posts,
    likes: posts.flatMap((post) =>
      likeEvents(post, likes.get(post.id), knownLikes(post), sync.now),
    ),
    marks: { entries: isCurrent ? mark : null, ...marks },
    finding: isWhole ? 'read' : 'unread',
  };
}

/** The nightly pass trusts no stored text, and no sync trusts one that a page has found to differ. */
function trustedMarks(
  { depth, previous, doubts }: Sync,
  { row }: ListedTopic,
): Partial<TopicMarks> {
  return depth === 'full' || doubts?.entries.includes(row.id)
    ? {}
    : (previous?.memory.topics[row.id] ?? {});
}

function openingOf(sync: Sync, known: Known, topic: ListedTopic): { post: Post; mark: Mark } {
  const mark = markOfContent(topic.row.message);
  const isSame = mark === trustedMarks(sync, topic).opening;
  return { post: openingPost(topic, known.openings.get(topic.row.id), isSame), mark };
}

/** Every group's copy has its root's prompt. */
const promptOf = memo((root: CanvasTopic): string => fromHtml(root.message).text);

function topicFrom(
  listed: ListedTopic,
  open: boolean,
  content: Content,
  checked: Assigned | undefined,
  known: Topic | undefined,
): Topic {
  const { row, root, groupId } = listed;
  const anonymous = isAnonymous(listed);
  const checkpoints = (checked ?? known)?.checkpoints;
  const { rules = [], basis } = checked ?? known?.audience ?? {};
  const postFirst = row.require_initial_post || root.require_initial_post;
  // Under post-first, the entries say who may read them.
  const unconfirmed = !basis || (postFirst && content.finding !== 'read');
  const unthreaded =
    !open &&
    disallowsReplies(listed) &&
    !content.posts.some(({ parentId, deleted }) => parentId !== null && !deleted);
  return {
    id: row.id,
    kind: open ? 'open' : 'prompt',
    title: row.title || (known?.title ?? ''),
    text: open || anonymous ? '' : promptOf(root),
    createdAt: row.created_at,
    dueAt: (checked ?? known)?.dueAt ?? null,
    ...(checkpoints && {
      checkpoints: { ...checkpoints, replies: root.reply_to_entry_required_count },
    }),
    url: row.html_url ?? known?.url ?? null,
    group: groupId === null ? null : { id: groupId, rootTopicId: root.id },
    assignmentId: root.assignment_id,
    anonymous,
    audience: {
      rules: row.published ? rules : [],
      ...(basis && { basis }),
      ...(unconfirmed && { unconfirmed }),
      ...(unthreaded && { unthreaded }),
      closed: row.locked || root.locked || root.comments_disabled,
      postFirst,
    },
  };
}

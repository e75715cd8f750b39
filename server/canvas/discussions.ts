import { group } from 'd3-array';
import { memo } from '../course/memo.ts';
import type { CourseEvent, Gap, Id, Post, Topic } from '../course/record.ts';
import { openingPostId } from '../course/threads.ts';
import { readAssigned } from './audiences.ts';
import type { Assigned, AudienceContext } from './audiences.ts';
import { likeEvents, openingPost, readEntries } from './entries.ts';
import { audienceMark, entriesMark, needsEntries } from './freshness.ts';
import { fromHtml } from './html.ts';
import { markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';
import { oldestFirst } from './order.ts';
import type { Sync, TopicMarks, TrackProgress } from './reading.ts';
import { isAnonymous } from './topic-list.ts';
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
  unresolvedIds: Set<Id | null>;
}

interface Content {
  posts: Post[];
  likes: CourseEvent[];
  marks: Omit<TopicMarks, 'audience'>;
  refused: boolean;
}

/** Every listed topic: read again where that is due, and else as it was last read. */
export async function readDiscussions(
  sync: Sync,
  context: AudienceContext,
  listed: ListedTopic[],
  checkedRootIds: Set<Id>,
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
    readAssigned(
      sync,
      context,
      listed.filter(({ row }) => checkedRootIds.has(row.id)),
      track,
    ),
  ]);

  return contents.map(({ topic: listedTopic, open, content }) => {
    const { row, root } = listedTopic;
    const opening = open ? openingOf(sync, known, listedTopic) : null;
    const checked = assigned.get(root.id);
    const topic = topicFrom(sync, listedTopic, open, checked, known.topics.get(row.id));
    const unresolved = checked ? !checked.resolved : known.unresolvedIds.has(row.id);
    return {
      topic,
      posts: opening ? [opening.post, ...content.posts] : content.posts,
      likes: content.likes,
      gaps: root.published ? gapsIn(topic, root.title, content.refused, unresolved) : [],
      marks: {
        ...content.marks,
        ...(opening && { opening: opening.mark }),
        audience: audienceMark(root, context.access),
      },
    };
  });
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
    unresolvedIds: new Set(
      gaps.filter(({ source }) => source === 'audience').map((gap) => gap.topicId),
    ),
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
  const nothing = { posts: [], likes: [], marks: { entries: null }, refused: false };
  if (isAnonymous(topic)) return nothing;
  const mark = entriesMark(topic, open);
  const knownLikes = (post: Post): CourseEvent[] => known.likes.get(post.id) ?? [];
  const knownPosts = known.posts.get(topic.row.id) ?? [];
  const { entries: lastMark, view, messages } = trustedMarks(sync, topic);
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
  if (!entries) return { ...nothing, refused: true };
  if (entries === 'unchanged') {
    const marks = { entries: mark, ...(view && { view, messages }) };
    return { posts: knownPosts, likes: knownPosts.flatMap(knownLikes), marks, refused: false };
  }
  const { posts, likes, liveCount, marks } = entries;
  return {
    posts,
    likes: posts.flatMap((post) =>
      likeEvents(post, likes.get(post.id) ?? 0, knownLikes(post), sync.now),
    ),
    // Canvas serves its cached tree while it builds a new one. The counts then disagree.
    marks: { entries: liveCount === topic.row.discussion_subentry_count ? mark : null, ...marks },
    refused: false,
  };
}

/** The nightly pass trusts no stored text. */
function trustedMarks({ depth, previous }: Sync, { row }: ListedTopic): Partial<TopicMarks> {
  return depth === 'full' ? {} : (previous?.memory.topics[row.id] ?? {});
}

function openingOf(sync: Sync, known: Known, topic: ListedTopic): { post: Post; mark: Mark } {
  const mark = markOfContent(topic.row.message);
  const isSame = mark === trustedMarks(sync, topic).opening;
  return { post: openingPost(topic, isSame ? known.openings.get(topic.row.id) : undefined), mark };
}

/** Every group's copy has its root's prompt. */
const promptOf = memo((root: CanvasTopic): string => fromHtml(root.message).text);

function topicFrom(
  { now }: Sync,
  listed: ListedTopic,
  open: boolean,
  checked: Assigned | undefined,
  known: Topic | undefined,
): Topic {
  const { row, root, groupId } = listed;
  const anonymous = isAnonymous(listed);
  const checkpoints = (checked ?? known)?.checkpoints;
  return {
    id: row.id,
    kind: open ? 'open' : 'prompt',
    title: row.title,
    text: open || anonymous ? '' : promptOf(root),
    createdAt: row.created_at,
    dueAt: (checked ?? known)?.dueAt ?? null,
    ...(checkpoints && {
      checkpoints: { ...checkpoints, replies: root.reply_to_entry_required_count },
    }),
    url: row.html_url,
    group: groupId === null ? null : { id: groupId, rootTopicId: root.id },
    assignmentId: root.assignment_id,
    anonymous,
    audience: {
      checkedAt: checked ? now : (known?.audience.checkedAt ?? now),
      rules: row.published ? ((checked ?? known?.audience)?.rules ?? []) : [],
      closed: row.locked || root.locked || root.comments_disabled,
      postFirst: row.require_initial_post || root.require_initial_post,
    },
  };
}

function gapsIn(topic: Topic, title: string, refused: boolean, unresolved: boolean): Gap[] {
  // A student's title is their words, which an erasure would not find here.
  const name = topic.kind === 'open' ? 'a discussion that a student opened' : `“${title}”`;
  const gap = (source: Gap['source'], explanation: string): Gap[] => [
    { source, topicId: topic.id, explanation },
  ];
  if (topic.anonymous)
    return gap('anonymous-topic', `Kith does not read ${name}, which is anonymous.`);
  return [
    ...(refused ? gap('topic', `The connected account may not read the posts in ${name}.`) : []),
    ...(unresolved
      ? gap('audience', `Kith could not tell who may see ${name}, so it does not suggest it.`)
      : []),
  ];
}

import { group as groupBy, sort } from 'd3-array';
import type { Id } from '../../../course/record.ts';
import { mayOpen, mustPostFirst } from '../../world/access.ts';
import type { SimEntry, SimTopic } from '../../world/types.ts';
import { isTrue, listOf } from '../parameters.ts';
import { forbidden, inBothContexts } from './call.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { displayUser, iso, toHtml } from './json.ts';
import { numberedPage, padded } from './paging.ts';
import { found, notFound, SimRefusal } from './refusal.ts';
import { topicOf } from './topics.ts';

/** Canvas's "materialized view": a copy of the whole tree, made by a background job. */
interface CachedView {
  version: number;
  entryCount: number;
  view: object[];
}

export function entryEndpoints(): ApiHandlers {
  const readyAt = new WeakMap<SimTopic, number>();
  const views = new WeakMap<SimTopic, CachedView>();

  function cachedView({ school }: ApiCall, topic: SimTopic): CachedView {
    const { viewBuildMs, staleViews } = school.behaviour;
    const cached = views.get(topic);
    if (cached && (staleViews || cached.version === topic.version)) return cached;
    if (!cached && viewBuildMs !== null) {
      const due = readyAt.get(topic);
      if (due === undefined) readyAt.set(topic, performance.now() + viewBuildMs);
      if (due === undefined || performance.now() < due) throw new SimRefusal(503, '');
    }
    const built = { version: topic.version, entryCount: topic.entries.size, view: treeOf(topic) };
    views.set(topic, built);
    return built;
  }

  return inBothContexts({
    '/discussion_topics/:topic_id/view'(call) {
      const topic = readableTopic(call);
      const { view, entryCount } = cachedView(call, topic);
      const entries = [...topic.entries.values()];
      const authorIds = new Set(entries.flatMap(({ authorId }) => authorId ?? []));
      const added = isTrue(call.query, 'include_new_entries') ? entries.slice(entryCount) : [];
      return {
        unread_entries: entries.filter((e) => e.authorId !== call.userId).map(({ id }) => id),
        forced_entries: [],
        entry_ratings: {},
        participants: [...authorIds].map((id) => displayUser(call.school, id)),
        view,
        new_entries: added.map((entry) => entryJson(topic, entry)),
      };
    },

    // It is never cached, and one id that is not the topic's fails the whole request.
    '/discussion_topics/:topic_id/entry_list'(call) {
      const topic = readableTopic(call);
      const entries = listOf(call.query, 'ids').map((id) => found(topic.entries.get(id)));
      return numberedPage(
        call,
        sort(entries, ({ id }) => padded(id)),
      ).map((entry) => entryJson(topic, entry));
    },
  });
}

function readableTopic(call: ApiCall): SimTopic {
  const topic = topicOf(call);
  if (topic.anonymous) throw notFound();
  if (!mayOpen(topic, call.userId)) throw forbidden(call);
  if (mustPostFirst(topic, call.userId)) throw new SimRefusal(403, 'require_initial_post');
  return topic;
}

function treeOf(topic: SimTopic): object[] {
  const byParent = groupBy(topic.entries.values(), ({ parentId }) => parentId);
  const branch = (parentId: Id | null): object[] | undefined =>
    byParent.get(parentId)?.map((entry) => ({
      ...entryJson(topic, entry),
      replies: branch(entry.id),
    }));
  return branch(null) ?? [];
}

/** A deleted entry keeps its place, and loses its author and its text. */
function entryJson({ course }: SimTopic, entry: SimEntry): object {
  const likes = entry.likes.length || null;
  return {
    id: entry.id,
    parent_id: entry.parentId,
    created_at: iso(entry.createdAt),
    updated_at: iso(entry.updatedAt),
    rating_count: likes,
    rating_sum: likes,
    ...(entry.deleted
      ? { deleted: true, editor_id: entry.editorId }
      : {
          user_id: entry.authorId,
          message: entry.html ?? toHtml(course.world, entry.text, entry.mentionIds),
          editor_id: entry.editorId ?? undefined,
        }),
  };
}

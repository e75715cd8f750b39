import { hash } from 'node:crypto';
import { z } from 'zod';
import { loadOwn } from '../../actions/published/load.ts';
import { writtenNow } from '../../actions/student/glance.ts';
import { readLatestPosts } from '../../actions/student/latest-posts.ts';
import type { Written } from '../../analysis/standings.ts';
import { listLatestPosts } from '../../store/observed/latest-posts.ts';
import { requestWork } from '../../store/work.ts';
import type { CourseContext } from '../shell/context.ts';
import { parse, present, text } from '../shell/fields.ts';
import { json } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';

const MOST_TOPICS = 4;

const latestQuery = z.object({ topics: text, written: text, back: present });

/** By which an open page tells that the student has written since it was drawn. */
export function markOfWritten(written: Written[]): string {
  const ids = written.flatMap(({ threadIds, parentIds }) => [...threadIds, ...parentIds]);
  return hash('sha256', ids.sort().join()).slice(0, 12);
}

export async function tellLatest(context: CourseContext): Promise<PageReply> {
  const { stored, session, query } = context;
  const { topics, written, back } = parse(latestQuery, query);
  await readLatestPosts(
    { ...context, isLaunch: !back },
    session.userId,
    [...new Set(topics.split(','))].slice(0, MOST_TOPICS),
  );
  const [own, latest] = await Promise.all([
    loadOwn(stored, session.userId),
    listLatestPosts(stored.key, [session.userId]),
  ]);
  const changed =
    markOfWritten(writtenNow(stored, own?.standing?.written ?? [], latest)) !== written;
  // Classmates and staff learn of it from the next sync.
  if (changed && latest.length > 0) await requestWork(stored.key, 'active');
  return json({ changed });
}

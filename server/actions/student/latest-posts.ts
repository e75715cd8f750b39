// A sync may be minutes away, so a student who comes back from a discussion has that one topic read.
import { setTimeout as sleep } from 'node:timers/promises';
import { nothingIn, writtenBy } from '../../analysis/standings.ts';
import { readTopicShape } from '../../canvas/entries.ts';
import { accessOncePosted } from '../../course/audience.ts';
import type { CourseOutline } from '../../course/course.ts';
import { isStudent } from '../../course/people.ts';
import type { Id, Topic } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { MINUTE, SECOND } from '../../course/time.ts';
import { batched } from '../../store/batched.ts';
import { findConfirmations, saveConfirmations } from '../../store/observed/confirmations.ts';
import { saveLatestPosts } from '../../store/observed/latest-posts.ts';
import { UserError } from '../../system/user-error.ts';
import { canvasFor } from '../connection/canvas-access.ts';
import { IMPATIENT } from '../published/ask-canvas.ts';
import type { ConfirmContext } from '../published/confirm.ts';
import { loadOutline } from '../published/load.ts';

/** Between two readings of a topic. A large class has long topics, and more readers for each. */
const REST = { least: 2 * SECOND, perStudent: 10, most: 8 * SECOND };
/** Canvas's clock may differ from Kith's. */
const SKEW = MINUTE;

interface Returning extends ConfirmContext {
  studentId: Id;
  course: CourseOutline;
  topic: Topic;
}

/** Afterwards `listLatestPosts` has what the student had written there by `now`, unless Canvas failed. */
export async function readLatestPosts(
  context: ConfirmContext,
  studentId: Id,
  topicIds: Id[],
): Promise<void> {
  const { stored, now } = context;
  const course = stored.connection?.dead === false ? await loadOutline(stored) : null;
  if (!course) return;
  await Promise.all(
    topicIds
      .flatMap((id) => topicsById(course).get(id) ?? [])
      .filter((topic) => accessOncePosted(course, topic, studentId, now) !== 'none')
      .map((topic) =>
        readInTurn(`${stored.key} ${topic.id}`, [{ ...context, studentId, course, topic }]),
      ),
  );
}

const readInTurn = batched(async (_name, waiting: Returning[]): Promise<void> => {
  const last = waiting.at(-1);
  if (!last) return;
  const { config, stored, course, topic } = last;
  const key = `view ${topic.id}`;
  // Any process's reading serves all who were waiting when it began.
  const lastReadAt = async (): Promise<number> =>
    (await findConfirmations(stored.key, [key])).get(key)?.at ?? 0;
  const askedAt = Math.max(...waiting.map(({ now }) => now));
  const rest = Math.min(REST.most, REST.least + REST.perStudent * course.people.length);
  const readAt = await lastReadAt();
  if (readAt > askedAt) return;
  await sleep(Math.max(0, Math.min(rest, readAt + rest - Date.now())));
  if ((await lastReadAt()) > askedAt) return;

  const at = Date.now();
  const { schoolId, connection, canvasId: courseId, generation } = stored;
  const posts = await canvasFor(config, schoolId, connection?.userId ?? '', IMPATIENT)
    .then((client) => readTopicShape({ client, courseId }, topic))
    .catch((error: unknown) => {
      // The next sync meets the same, and tells the staff.
      if (error instanceof UserError) return null;
      throw error;
    });
  if (posts) {
    const since = (generation?.syncedAt ?? 0) - SKEW;
    const writerIds = posts
      .filter(({ createdAt }) => createdAt > since)
      .map((post) => post.authorId);
    const part = { ...course, posts, duties: [] };
    const rows = [...new Set([...writerIds, ...waiting.map(({ studentId }) => studentId)])]
      .filter((id) => isStudent(course, id))
      .map((id) => ({ ...(writtenBy(part, id)[0] ?? nothingIn(topic.id)), studentId: id, at }));
    await saveLatestPosts(stored.key, rows);
  }
  await saveConfirmations(stored.key, [{ key, topicId: topic.id, mark: null, at }]);
});

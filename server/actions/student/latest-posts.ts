// A sync may be minutes away, so a student who comes back from a discussion has that one topic read.
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { nothingIn, writtenBy } from '../../analysis/standings.ts';
import { readTopicShape } from '../../canvas/entries.ts';
import { accessOncePosted } from '../../course/audience.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import { isStudent } from '../../course/people.ts';
import type { Id, Topic } from '../../course/record.ts';
import { topicsById } from '../../course/threads.ts';
import { SECOND } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { saveLatestPosts } from '../../store/observed/latest-posts.ts';
import { UserError } from '../../system/user-error.ts';
import { afterArrivals } from '../access/arrivals.ts';
import { canvasForPages } from '../published/canvas-for-pages.ts';
import type { ConfirmContext } from '../published/confirm.ts';
import { loadOutline } from '../published/load.ts';

/** Between two readings of a topic. A large class has long topics, and more readers for each. */
const REST = { least: 2 * SECOND, perStudent: 10, most: 8 * SECOND };
/** Between the readings that a course's launches ask for, to leave room in Canvas's rate limit. */
const LAUNCH_GAP = SECOND / 10;
/** By then, the refresh that the launches asked for tells as much. */
const LONGEST_WAIT = 30 * SECOND;

interface Returning extends ConfirmContext {
  /** The page has just opened, so nothing suggests that the student has written. */
  isLaunch: boolean;
}

/** Null if Canvas failed. */
type TopicReading = Promise<{ at: Time; part: CoursePart } | null>;

const kept = { max: 10_000, ttl: LONGEST_WAIT + REST.most };
/** By topic. A reading is there until it begins, and serves all who ask before that. */
const planned = new LRUCache<string, { at: Time; reading?: TopicReading }>(kept);
/** By course. */
const nextGaps = new LRUCache<string, Time>(kept);

/** Afterwards `listLatestPosts` has what the student had written there by `now`, unless Canvas failed. */
export async function readLatestPosts(
  context: Returning,
  studentId: Id,
  topicIds: Id[],
): Promise<void> {
  const { stored, now } = context;
  if (context.isLaunch) await afterArrivals(stored.key);
  const course = stored.connection?.dead === false ? await loadOutline(stored) : null;
  if (!course || !isStudent(course, studentId)) return;
  const rows = await Promise.all(
    topicIds
      .flatMap((id) => topicsById(course).get(id) ?? [])
      .filter((topic) => accessOncePosted(course, topic, studentId, now) !== 'none')
      .map(async (topic) => {
        const read = await nextReading(context, course, topic);
        if (!read) return [];
        const written = writtenBy(read.part, studentId)[0] ?? nothingIn(topic.id);
        return { ...written, studentId, at: read.at };
      }),
  );
  await saveLatestPosts(stored.key, rows.flat());
}

function nextReading(context: Returning, course: CourseOutline, topic: Topic): TopicReading | null {
  const { stored, isLaunch } = context;
  const [name, now] = [`${stored.key} ${topic.id}`, Date.now()];
  const rest = Math.min(REST.most, REST.least + REST.perStudent * course.people.length);
  const last = planned.get(name);
  if (last?.reading && (isLaunch || last.at <= now + rest)) return last.reading;

  const restedIn = last && !last.reading ? Math.min(rest, last.at + rest - now) : 0;
  const gapIn = isLaunch ? Math.max(0, (nextGaps.get(stored.key) ?? 0) - now) : 0;
  if (gapIn > LONGEST_WAIT) return null;
  if (isLaunch) nextGaps.set(stored.key, now + gapIn + LAUNCH_GAP);
  const wait = Math.max(restedIn, gapIn);
  const reading = sleep(wait).then(() => {
    planned.set(name, { at: Date.now() });
    return read(context, course, topic);
  });
  planned.set(name, { at: now + wait, reading });
  return reading;
}

async function read(
  { config, stored }: Returning,
  course: CourseOutline,
  topic: Topic,
): TopicReading {
  const at = Date.now();
  try {
    const posts = await readTopicShape(await canvasForPages(config, stored), topic);
    return posts && { at, part: { ...course, posts, duties: [] } };
  } catch (error) {
    // The next sync meets the same, and tells the staff.
    if (error instanceof UserError) return null;
    throw error;
  }
}

// What must still be true in Canvas before a student is shown a topic or a thread.
import { accessOncePosted } from '../course/audience.ts';
import type { CourseOutline, CoursePart } from '../course/course.ts';
import { groupIdsOf } from '../course/groups.ts';
import { compareIds, peopleById } from '../course/people.ts';
import type { Id, Post, Topic } from '../course/record.ts';
import { blanked } from '../course/record.ts';
import { discussionIdOf, openingPostId, threadsOf, topicsById } from '../course/threads.ts';
import type { Time } from '../course/time.ts';
import { markOf, markOfContent } from './marks.ts';
import type { Mark } from './marks.ts';

/** What a page is about to show one student. */
export interface ToShow {
  studentId: Id;
  /** For their titles and prompts. */
  topicIds?: Iterable<Id>;
  /** For their posts, and their topics. */
  threadIds?: Iterable<Id>;
}

/** One thing to ask Canvas. Its answer is a mark, and serves every check with the same key. */
export type Check = { key: string; topicId: Id; groupId: Id | null; expected: Mark } & (
  | { kind: 'settings' | 'message' }
  | { kind: 'entry'; entryId: Id }
  | { kind: 'sections' | 'groups' | 'progress'; studentId: Id }
);

/** The answers that are not digests. */
export const GONE = 'gone';
export const REACHED = 'reached';
export const LOCKED = 'locked';

export const keyOfEntry = (entryId: Id): string => `entry ${entryId}`;
export const markOfSettings = (basis: Mark, title: string): Mark => markOf(basis, title);
export const markOfText = (text: string): Mark => markOfContent(text);
export const markOfIds = (ids: readonly Id[]): Mark => markOf(ids.toSorted(compareIds));

export interface Checklist {
  topics: Map<Topic, Check[]>;
  /** By thread: each post, with a check if it is live. */
  threads: [Post, Check | null][][];
}

/** It leaves out whatever the last reading already keeps from the student. */
export function checklistFor(course: CoursePart, shown: ToShow, now: Time): Checklist {
  const { studentId, topicIds = [], threadIds = [] } = shown;
  const threads = [...new Set(threadIds)].flatMap((id) => threadsOf(course).get(id) ?? []);
  const wanted = new Set([
    ...[...topicIds].flatMap((id) => topicsById(course).get(id) ?? []),
    ...threads.map(({ topic }) => topic),
  ]);
  const topics = new Map(
    [...wanted]
      .filter((topic) => accessOncePosted(course, topic, studentId, now) !== 'none')
      .map((topic) => [topic, checksOfTopic(course, topic, studentId)]),
  );
  return {
    topics,
    threads: threads
      .filter(({ topic }) => topics.has(topic))
      .map(({ topic, posts }) => posts.map((post) => [post, checkOfPost(topic, post)])),
  };
}

export function checksIn({ topics, threads }: Checklist): Check[] {
  return [...[...topics.values()].flat(), ...threads.flat().flatMap(([, check]) => check ?? [])];
}

function checksOfTopic(course: CourseOutline, topic: Topic, studentId: Id): Check[] {
  const root = topicsById(course).get(discussionIdOf(topic)) ?? topic;
  const { basis } = topic.audience;
  const topicId = root.id;
  const about = { topicId, groupId: root.group?.id ?? null };
  const expected = markOfSettings(basis?.mark ?? '', root.title);
  const checks: Check[] = [{ ...about, kind: 'settings', key: `settings ${topicId}`, expected }];
  if (topic.kind === 'prompt') checks.push(checkOfMessage(root, topic.text));

  const own = (kind: 'sections' | 'groups' | 'progress', mark: Mark, suffix = ''): void => {
    checks.push({
      ...about,
      kind,
      studentId,
      key: `${kind} ${studentId}${suffix}`,
      expected: mark,
    });
  };
  if (basis?.bySection)
    own('sections', markOfIds(peopleById(course).get(studentId)?.sectionIds ?? []));
  if (topic.group || basis?.byGroup)
    own('groups', markOfIds(groupIdsOf(course, studentId).filter((id) => id !== null)));
  if (basis?.byProgress) own('progress', REACHED, ` ${topicId}`);
  return checks;
}

function checkOfMessage({ id, group }: Topic, text: string): Check {
  const about = { topicId: id, groupId: group?.id ?? null };
  return { ...about, kind: 'message', key: `message ${id}`, expected: markOfText(text) };
}

function checkOfPost(topic: Topic, { id, text, deleted }: Post): Check | null {
  if (deleted) return null;
  if (id === openingPostId(topic.id)) return checkOfMessage(topic, text);
  const about = { topicId: topic.id, groupId: topic.group?.id ?? null };
  return { ...about, kind: 'entry', entryId: id, key: keyOfEntry(id), expected: markOfText(text) };
}

/**
 * The course with only the topics and threads that Canvas has confirmed. A post that has been
 * deleted since is blank, and a thread with one that has been edited is left out.
 */
export function confirmedPart(
  course: CoursePart,
  checklist: Checklist,
  answerTo: (check: Check) => Mark | null | undefined,
): CoursePart {
  const holds = (check: Check): boolean => answerTo(check) === check.expected;
  const topics = [...checklist.topics].flatMap(([topic, checks]) =>
    checks.every(holds) ? topic : [],
  );
  const posts = checklist.threads
    .filter((thread) => topics.some(({ id }) => id === thread[0]?.[0].topicId))
    .filter((thread) =>
      thread.every(([, check]) => !check || holds(check) || answerTo(check) === GONE),
    )
    .flat()
    .map(([post, check]) => (!check || holds(check) ? post : blanked(post)));
  return { ...course, topics, posts: posts.sort((a, b) => a.createdAt - b.createdAt) };
}

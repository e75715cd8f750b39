// Runs in a job process, since it loads the whole course.
import { createHmac, randomBytes } from 'node:crypto';
import { strToU8, zipSync } from 'fflate';
import type { Snapshot } from '../../analysis/score.ts';
import { contributionsTo } from '../../course/contributions.ts';
import type { Course } from '../../course/course.ts';
import { discussionOf, discussionsOf, topicFor } from '../../course/discussions.ts';
import { everyStudentOf } from '../../course/people.ts';
import { withoutPeople } from '../../course/redaction.ts';
import type { Id, Post } from '../../course/record.ts';
import { mayViewPerson } from '../../course/staff-scope.ts';
import type { SectionLimit } from '../../course/staff-scope.ts';
import { postsById, postsByTopic } from '../../course/threads.ts';
import { toPostsFile } from '../../files/posts-out.ts';
import { findCourse } from '../../store/courses.ts';
import { listErasedIds } from '../../store/entered/erasures.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import { UserError } from '../../system/user-error.ts';
import { loadCourse } from '../published/load-course.ts';
import { researchFiles } from './research-files.ts';
import type { ExportScope } from './research-files.ts';

interface DownloadSource extends Pick<ExportScope, 'students' | 'discussions'> {
  course: Course;
  snapshot: Snapshot;
  hiddenIds: Set<Id>;
}

/** Opt-outs and erasures are read afresh, so they hold before the next analysis. */
async function loadSource(courseKey: string, limit: SectionLimit): Promise<DownloadSource> {
  const stored = await findCourse(courseKey);
  const loaded = stored && (await loadCourse(stored));
  if (!stored || !loaded)
    throw new UserError('Kith has to read this course again first. Try in a few minutes.');
  const { course, snapshot } = loaded;
  const staffIds = course.people.filter(({ role }) => role === 'staff').map(({ id }) => id);
  const hiddenIds = new Set([
    ...(await listOptedOutIds(courseKey)),
    ...(await listErasedIds(stored.schoolId, staffIds)),
    ...course.people.map(({ id }) => id).filter((id) => !mayViewPerson(course, limit, id)),
  ]);
  const students = everyStudentOf(course).filter(({ id }) => !hiddenIds.has(id));
  // A discussion that has been taken down since it was answered still has its posts.
  const answered = [...postsByTopic(course).keys()].flatMap((id) => discussionOf(course, id) ?? []);
  const discussions = [...new Set([...discussionsOf(course), ...answered])].filter(
    (one) =>
      limit === null ||
      students.some(
        (who) => contributionsTo(course, one).has(who.id) || topicFor(course, one, who),
      ),
  );
  return { course, snapshot, hiddenIds, students, discussions };
}

/** The key is thrown away, so nobody can work a pseudonym out from an id. */
function newPseudonyms(): ExportScope['idOf'] {
  const key = randomBytes(32);
  return (kind, id) =>
    `${kind}-${createHmac('sha256', key).update(`${kind} ${id}`).digest('hex').slice(0, 12)}`;
}

export async function researchArchive(
  courseKey: string,
  limit: SectionLimit,
  hasNames: boolean,
): Promise<Uint8Array> {
  const { course, snapshot, students, discussions } = await loadSource(courseKey, limit);
  const idOf: ExportScope['idOf'] = hasNames ? (_kind, id) => id : newPseudonyms();
  const files = researchFiles(course, snapshot, { students, discussions, hasNames, idOf });
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])),
  );
}

export async function postsFile(courseKey: string, limit: SectionLimit): Promise<string> {
  const { course, hiddenIds, students, discussions } = await loadSource(courseKey, limit);
  // A post whose author is on no roster cannot be placed in a section.
  const isShown = ({ authorId }: Post): boolean =>
    authorId === null || (!hiddenIds.has(authorId) && mayViewPerson(course, limit, authorId));
  const studentIds = new Set(students.map(({ id }) => id));
  const ownThreadIds = new Set(
    course.posts.filter(({ authorId }) => studentIds.has(authorId ?? '')).map((p) => p.threadId),
  );
  const wanted = course.posts.filter(
    (post) => isShown(post) && (limit === null || ownThreadIds.has(post.threadId)),
  );

  // A hidden post stays, as a blank, only to hold a reply's place.
  const kept = new Set(wanted);
  for (const { parentId } of kept) {
    const parent = postsById(course).get(parentId ?? '');
    if (parent) kept.add(parent);
  }
  const posts = course.posts.filter((post) => kept.has(post));
  const blankedIds = new Set([
    ...hiddenIds,
    ...posts.flatMap((post) => (isShown(post) ? [] : (post.authorId ?? []))),
  ]);
  return toPostsFile(
    { ...course, ...withoutPeople({ ...course, posts }, blankedIds) },
    discussions,
  );
}

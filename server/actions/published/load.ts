// What pages read of a published course. Each gives null before the first analysis.
import type { ClassResult, StudentDetail, StudentSummary } from '../../analysis/score.ts';
import type { Suggestion } from '../../analysis/suggestions/types.ts';
import type { Survey } from '../../analysis/survey.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import type { CourseEvent, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { loadCourse } from './load-course.ts';

export interface PublishedClass {
  course: CourseOutline;
  overall: ClassResult;
  summaries: ReadonlyMap<Id, StudentSummary>;
}

export interface PartRequest {
  threadIds?: Iterable<Id>;
  /** Every thread of these. */
  topicIds?: Iterable<Id>;
  /** Every thread that they wrote in, and their duties. */
  studentId?: Id;
}

/** People (without visits), groups and topics. One object for as long as the generation stands. */
export async function loadOutline(stored: StoredCourse): Promise<CourseOutline | null> {
  return (await loadCourse(stored))?.course ?? null;
}

/** What every staff page starts from. */
export async function loadClass(stored: StoredCourse): Promise<PublishedClass | null> {
  const loaded = await loadCourse(stored);
  return (
    loaded && {
      course: loaded.course,
      overall: loaded.snapshot.attention,
      summaries: loaded.results,
    }
  );
}

/** Some fields, of some students or of all. */
export async function loadDetails<Name extends keyof StudentDetail>(
  stored: StoredCourse,
  studentIds: Id[] | null,
  fieldNames: Name[],
): Promise<Map<Id, Pick<StudentDetail, Name>>> {
  const results = (await loadCourse(stored))?.snapshot.students ?? [];
  const pick = (result: StudentDetail): Pick<StudentDetail, Name> =>
    Object.fromEntries(fieldNames.map((name) => [name, result[name]])) as never;
  return new Map(
    results
      .filter(({ id }) => studentIds?.includes(id) ?? true)
      .map((result) => [result.id, pick(result)]),
  );
}

export async function loadSuggestions(
  stored: StoredCourse,
  studentIds: Id[],
): Promise<Map<Id, Suggestion[]>> {
  const results = (await loadCourse(stored))?.snapshot.students ?? [];
  return new Map(
    results.filter(({ id }) => studentIds.includes(id)).map(({ id, suggested }) => [id, suggested]),
  );
}

/** The outline with the whole threads that are asked for. */
export async function loadPart(
  stored: StoredCourse,
  { threadIds = [], topicIds = [], studentId }: PartRequest,
): Promise<CoursePart | null> {
  const course = (await loadCourse(stored))?.course;
  if (!course) return null;
  const topics = new Set(topicIds);
  const own = course.posts.filter((post) => post.authorId === studentId);
  const threads = new Set([...threadIds, ...own.map((post) => post.threadId)]);
  return {
    ...course,
    posts: course.posts.filter((post) => threads.has(post.threadId) || topics.has(post.topicId)),
    duties: course.duties.filter((duty) => duty.studentId === studentId),
  };
}

/** One student's visits and events, oldest first. */
export async function loadObserved(
  stored: StoredCourse,
  studentId: Id,
): Promise<{ visits: Time[] | null; events: CourseEvent[] }> {
  const course = (await loadCourse(stored))?.course;
  return {
    visits: course?.people.find(({ id }) => id === studentId)?.visits ?? null,
    events: course?.events.filter(({ actorId }) => actorId === studentId) ?? [],
  };
}

export async function loadSurvey<Name extends keyof Survey>(
  stored: StoredCourse,
  name: Name,
): Promise<Survey[Name] | null> {
  return (await loadCourse(stored))?.survey[name] ?? null;
}

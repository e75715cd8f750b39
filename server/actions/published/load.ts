// What pages read of a published course. Each gives null, or nothing, before the first analysis.
import type { ClassResult, StudentDetail, StudentSummary } from '../../analysis/score.ts';
import type { Standing } from '../../analysis/standings.ts';
import type { Suggestion } from '../../analysis/suggestions/types.ts';
import type { Survey } from '../../analysis/survey.ts';
import { courseAt } from '../../course/course.ts';
import type { CourseOutline, CoursePart } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { emptyRecord } from '../../course/record.ts';
import type { CourseEvent, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findObserved } from '../../store/observed/attendance.ts';
import { Duties, People } from '../../store/rebuildable/facts.ts';
import { readThreads } from '../../store/rebuildable/posts.ts';
import type { ThreadChoice } from '../../store/rebuildable/posts.ts';
import { readOutlineFacts } from '../../store/rebuildable/reading.ts';
import {
  Details,
  Overall,
  QuotedEntries,
  SuggestionLists,
  Summaries,
} from '../../store/rebuildable/results.ts';
import { OpenThreadLists, Standings } from '../../store/rebuildable/standings.ts';
import { SURVEY_READERS } from '../../store/rebuildable/survey.ts';
import { isBehind, readPublished } from './generation.ts';
import type { GenerationSource, Published } from './generation.ts';

export interface PublishedClass {
  /** To load more of the same generation by. */
  source: GenerationSource;
  course: CourseOutline;
  overall: ClassResult;
  summaries: ReadonlyMap<Id, StudentSummary>;
}

export interface OwnResults {
  outline: CourseOutline;
  duties: CoursePart['duties'];
  suggested: Suggestion[];
  /** Null for someone whom the last sync did not find enrolled. */
  standing: Standing | null;
}

/** For a student who is known to be in the class. */
export function summaryOf(summaries: PublishedClass['summaries'], studentId: Id): StudentSummary {
  const summary = summaries.get(studentId);
  if (!summary) throw new Error(`Student ${studentId} has no published result.`);
  return summary;
}

const outlineOf = memo(async ({ reader, asOf }: Published): Promise<CourseOutline | null> => {
  const [facts, overall] = await Promise.all([readOutlineFacts(reader), reader.only(Overall)]);
  if (!facts || !overall) return null;
  return courseAt({ ...emptyRecord(), ...facts, settings: overall.settings }, asOf);
});

const classOf = memo(async (published: Published): Promise<PublishedClass | null> => {
  const { reader, source } = published;
  const [course, summaries] = await Promise.all([outlineOf(published), reader.rows(Summaries)]);
  const overall = await reader.only(Overall);
  return course && overall && { source, course, overall: overall.attention, summaries };
});

const surveyOf = memo(({ reader }: Published, name: keyof Survey) => SURVEY_READERS[name](reader));

/** People (without visits), groups and topics. One object for as long as the generation stands. */
export function loadOutline(stored: StoredCourse): Promise<CourseOutline | null> {
  return readPublished(stored, outlineOf);
}

/** What every staff page starts from. One object for as long as the generation stands. */
export function loadClass(stored: StoredCourse): Promise<PublishedClass | null> {
  return readPublished(stored, classOf);
}

/** Some fields, of some students or of all. They are read afresh. */
export async function loadDetails<Name extends keyof StudentDetail>(
  stored: GenerationSource,
  studentIds: Id[] | null,
  fieldNames: Name[],
): Promise<Map<Id, Pick<StudentDetail, Name>>> {
  const details = readPublished(stored, ({ reader }) =>
    reader.fields(Details, studentIds, fieldNames),
  );
  return (await details) ?? new Map<Id, never>();
}

/** One person's name, without the rest of the course. */
export async function loadName(stored: StoredCourse, personId: Id): Promise<string | null> {
  const rows = await readPublished(stored, ({ reader }) =>
    reader.fields(People, [personId], ['name']),
  );
  return rows?.get(personId)?.name ?? null;
}

/** One student's rows, all read side by side. */
export function loadOwn(stored: StoredCourse, studentId: Id): Promise<OwnResults | null> {
  return readPublished(stored, async (published) => {
    const { reader } = published;
    const [outline, duties, lists, standings] = await Promise.all([
      outlineOf(published),
      reader.rows(Duties, [studentId]),
      reader.rows(SuggestionLists, [studentId]),
      reader.rows(Standings, [studentId]),
    ]);
    return (
      outline && {
        outline,
        duties: duties.get(studentId)?.duties ?? [],
        suggested: lists.get(studentId)?.suggested ?? [],
        standing: standings.get(studentId) ?? null,
      }
    );
  });
}

/** For each of these topics that has any, the threads that most need an answer. */
export async function loadOpenThreadIds(stored: StoredCourse, topicIds: Id[]): Promise<Id[][]> {
  const rows = await readPublished(stored, ({ reader }) => reader.rows(OpenThreadLists, topicIds));
  return Array.from(rows?.values() ?? [], ({ threadIds }) => threadIds);
}

/** The outline with the chosen threads, whole, and the duties of the chosen student. */
export function loadPart(stored: StoredCourse, choice: ThreadChoice): Promise<CoursePart | null> {
  return readPublished(stored, (published) => readPart(published, choice));
}

async function readPart(published: Published, choice: ThreadChoice): Promise<CoursePart | null> {
  const { reader, asOf } = published;
  const [outline, threads, owed] = await Promise.all([
    outlineOf(published),
    readThreads(reader, choice),
    reader.rows(Duties, choice.studentId === undefined ? [] : [choice.studentId]),
  ]);
  const own = [...owed.values()].flatMap((row) => row.duties);
  const { posts, duties } = courseAt({ ...emptyRecord(), posts: threads, duties: own }, asOf);
  return outline && { ...outline, posts, duties };
}

/** One student's visits and events, oldest first. */
export async function loadObserved(
  { key }: StoredCourse,
  studentId: Id,
): Promise<{ visits: Time[] | null; events: CourseEvent[] }> {
  const { people, events } = await findObserved(key, studentId);
  return { visits: people[0]?.visits ?? null, events };
}

export function loadSurvey<Name extends keyof Survey>(
  stored: GenerationSource,
  name: Name,
): Promise<Survey[Name] | null> {
  return readPublished(
    stored,
    (published) => surveyOf(published, name) as Promise<Survey[Name] | null>,
  );
}

const likelyEntriesOf = memo(async ({ reader }: Published): Promise<Map<Id, Id[]>> => {
  const quoted = await reader.only(QuotedEntries);
  return new Map(quoted?.topics.map(({ id, entryIds }) => [id, entryIds]));
});

/** By topic, the entries behind the class's cards, from the oldest thread. */
export async function loadLikelyEntries(stored: GenerationSource): Promise<Map<Id, Id[]>> {
  return (await readPublished(stored, likelyEntriesOf)) ?? new Map<Id, Id[]>();
}

/** Where this process has shown the course lately, it loads new results before a page needs them. */
export async function loadAhead(stored: StoredCourse): Promise<void> {
  if (isBehind(stored)) await Promise.all([loadClass(stored), loadLikelyEntries(stored)]);
}

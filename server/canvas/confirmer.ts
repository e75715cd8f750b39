// Answers checks with as few requests as it can. It asks nothing twice, so its answers are as of `at`.
import { group } from 'd3-array';
import { chunksOf } from '../course/chunks.ts';
import type { CourseOutline } from '../course/course.ts';
import { memo } from '../course/memo.ts';
import { peopleById } from '../course/people.ts';
import type { Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { basisOf, isGated, readTerms, waysIn } from './basis.ts';
import type { TopicTerms } from './basis.ts';
import {
  GONE,
  keyOfEntry,
  LOCKED,
  markOfIds,
  markOfSettings,
  markOfText,
  REACHED,
} from './checks.ts';
import type { Check } from './checks.ts';
import { coversWholeCourse, isPublished, readDetails } from './course-details.ts';
import { isActiveStudent, ownDatesIn, ownersOf, readEnrolments } from './enrolments.ts';
import type { EnrolmentRow } from './enrolments.ts';
import type { EntryMarks } from './entry-list.ts';
import type { EntryPlace } from './entries.ts';
import { IDS_PER_REQUEST, readListedMarks, readViewedMarks } from './entry-list.ts';
import { CanvasError, unlessUnread } from './errors.ts';
import { readGroups, readMemberIds } from './groups.ts';
import { fromHtml } from '../course/html.ts';
import type { Listing } from './lists.ts';
import type { Mark } from './marks.ts';
import { assigneesOf, readTags } from './members.ts';
import type { Tags } from './members.ts';
import { readPlacements, readReachedItemIds } from './modules.ts';
import { readSections } from './roster.ts';
import type { CourseSource } from './source.ts';
import { listCourseTopics, listGroupTopics } from './topic-list.ts';
import type { ListedTopic } from './topic-list.ts';

export interface CheckAnswer {
  key: string;
  topicId: Id;
  studentId?: Id;
  /** Null when Canvas would not tell. */
  mark: Mark | null;
}

/** The entries of a topic that other students are likely to be shown. They fill spare room in a request. */
export type LikelyEntries = (topicId: Id) => Id[];

const ROWS_PER_PAGE = 100;

export function answerOf(check: Check, mark: Mark | null): CheckAnswer {
  const { key, topicId } = check;
  return { key, topicId, ...('studentId' in check && { studentId: check.studentId }), mark };
}

export class Confirmer {
  readonly at: Time;
  readonly #source: CourseSource;
  readonly #course: CourseOutline;
  readonly #likelyIn: LikelyEntries;
  /** By topic, the likely entries that no request has had room for yet. The last go first. */
  readonly #spare = new Map<Id, Id[]>();
  readonly #readings = new Map<string, Promise<unknown>>();
  /** For each entry that has been asked for, the request that brings it. */
  readonly #entries = new Map<Id, Promise<EntryMarks | null>>();
  readonly #blocks: { topicId: Id; marks: EntryMarks }[] = [];
  #enrolmentRequests = 0;

  constructor(
    source: CourseSource,
    course: CourseOutline,
    at: Time,
    likelyIn: LikelyEntries = () => [],
  ) {
    this.#likelyIn = likelyIn;
    this.#source = source;
    this.#course = course;
    this.at = at;
  }

  /** Throws only if the connection is dead. */
  async answer(checks: Check[]): Promise<CheckAnswer[]> {
    const distinct = [...new Map(checks.map((check) => [check.key, check])).values()];
    const entries = group(
      distinct.filter((check) => check.kind === 'entry'),
      ({ topicId }) => topicId,
    );
    const answers = await Promise.all([
      ...distinct
        .filter((check) => check.kind !== 'entry')
        .map(async (check) => answerOf(check, await unlessUnread(this.#markFor(check)))),
      ...Array.from(entries, ([topicId, own]) => {
        const place = { row: { id: topicId }, groupId: own[0]?.groupId ?? null };
        const ids = own.map(({ entryId }) => entryId);
        return this.#answerEntries(place, ids);
      }),
    ]);
    return answers.flat();
  }

  /** The answers for all the entries that one request brought, asked about or not. Each block comes once. */
  takeBlock(): CheckAnswer[] | null {
    const block = this.#blocks.shift();
    if (!block) return null;
    const { topicId, marks } = block;
    return Array.from(marks, ([id, mark]) => ({ key: keyOfEntry(id), topicId, mark: mark() }));
  }

  #once<T>(name: string, read: (source: CourseSource) => Promise<T>): Promise<T> {
    if (!this.#readings.has(name)) this.#readings.set(name, read(this.#source));
    return this.#readings.get(name) as Promise<T>;
  }

  #answerEntries(place: EntryPlace, ids: Id[]): Promise<CheckAnswer[]> {
    const unasked = ids.filter((id) => !this.#entries.has(id));
    for (const wanted of chunksOf(unasked, IDS_PER_REQUEST)) {
      const block = new Set(wanted);
      const spare = this.#spare.get(place.row.id) ?? this.#likelyIn(place.row.id);
      this.#spare.set(place.row.id, spare);
      while (block.size < IDS_PER_REQUEST) {
        const id = spare.pop();
        if (id === undefined) break;
        if (!this.#entries.has(id)) block.add(id);
      }
      const marks = unlessUnread(this.#readBlock(place, [...block]));
      for (const id of block) this.#entries.set(id, marks);
    }
    return Promise.all(
      ids.map(async (id) => ({
        key: keyOfEntry(id),
        topicId: place.row.id,
        mark: (await this.#entries.get(id))?.get(id)?.() ?? null,
      })),
    );
  }

  async #readBlock(place: EntryPlace, block: Id[]): Promise<EntryMarks> {
    const topicId = place.row.id;
    const fromView = async (): Promise<EntryMarks> => {
      const live = await this.#once(`view ${topicId}`, (source) => readViewedMarks(source, place));
      return new Map(live && block.map((id) => [id, live.get(id) ?? (() => GONE)]));
    };
    const marks = (await readListedMarks(this.#source, place, block)) ?? (await fromView());
    this.#blocks.push({ topicId, marks });
    return marks;
  }

  async #markFor(check: Exclude<Check, { kind: 'entry' }>): Promise<Mark | null> {
    if (check.kind === 'sections') return this.#sectionsOf(check.studentId);
    if (check.kind === 'groups') return this.#groupsOf(check.studentId);
    const [{ rows, isWhole }, details] = await Promise.all([
      this.#topicsIn(check.groupId),
      this.#once('details', ({ client, courseId }) => readDetails(client, courseId)),
    ]);
    // Canvas would silently leave things out of its answers to this token.
    if (!coversWholeCourse(details)) throw new CanvasError('sections');
    const topic = rows.find(({ row }) => row.id === check.topicId);
    if (!topic) return isWhole ? GONE : null;
    if (check.kind === 'message') return markOfText(fromHtml(topic.row.message).text);

    const read = await this.#once(`terms ${check.topicId}`, () => this.#termsOf(topic));
    if (!read) return null;
    if (check.kind === 'progress') return this.#progressOf(check.studentId, read.terms, read.tags);
    const basis = basisOf(read.terms, read.tags, isPublished(details), this.at);
    return basis && markOfSettings(basis.mark, topic.row.title);
  }

  /** A copy goes by its root, so a group's list is needed only for the topics that it opened itself. */
  #topicsIn(groupId: Id | null): Promise<Listing<ListedTopic>> {
    return this.#once(`topics ${groupId ?? ''}`, (source) =>
      groupId === null ? listCourseTopics(source) : listGroupTopics(source, groupId, new Map()),
    );
  }

  async #termsOf(topic: ListedTopic): Promise<{ terms: TopicTerms; tags: Tags } | null> {
    const placementsOf =
      topic.groupId === null ? await this.#once('modules', readPlacements) : null;
    const terms = await readTerms(this.#source, topic, placementsOf);
    if (!terms) return null;
    const tags = await readTags(this.#source, this.#course.groups, terms.tray.overrides, (_, id) =>
      this.#once(`tag ${id}`, (source) => readMemberIds(source, id)),
    );
    return { terms, tags };
  }

  async #progressOf(studentId: Id, terms: TopicTerms, tags: Tags): Promise<Mark | null> {
    const reached = await this.#once(`progress ${studentId}`, async (source) => {
      const [{ rows }, placementsOf] = await Promise.all([
        this.#topicsIn(null),
        this.#once('modules', readPlacements),
      ]);
      const gated = rows.flatMap(({ row }) => placementsOf?.(row).filter(isGated) ?? []);
      return readReachedItemIds(source, studentId, gated);
    });
    const person = peopleById(this.#course).get(studentId);
    const student = person && assigneesOf([person], this.#course.groups, tags).get(studentId);
    if (!reached || !student) return null;
    const ways = waysIn(terms, student, reached);
    return ways.some(({ unlockAt }) => (unlockAt ?? this.at) <= this.at) ? REACHED : LOCKED;
  }

  async #groupsOf(studentId: Id): Promise<Mark | null> {
    const { rows, isWhole } = await this.#once('groups', readGroups);
    const ids = rows.filter(({ memberIds }) => memberIds.includes(studentId)).map(({ id }) => id);
    return isWhole ? markOfIds(ids) : null;
  }

  /** One request a student, until that has cost as much as the whole roster would. */
  async #sectionsOf(studentId: Id): Promise<Mark | null> {
    const isFew = this.#enrolmentRequests++ < this.#course.people.length / ROWS_PER_PAGE;
    const [{ rows, rejected }, sections] = await Promise.all([
      isFew
        ? this.#once(`enrolments ${studentId}`, (source) => readEnrolments(source, studentId))
        : this.#once('enrolments', readEnrolments),
      this.#once('sections', readSections),
    ]);
    const owners = ownersOf(rejected);
    if (owners.has(studentId) || owners.has(null)) return null;
    const datesOf = ownDatesIn(sections.rows);
    const knownIds = peopleById(this.#course).get(studentId)?.sectionIds ?? [];
    // The last reading has already decided about a section that is outside its dates.
    const counts = (row: EnrolmentRow): boolean => {
      const { opensAt, closesAt } = datesOf(row) ?? {};
      const isWithin = (opensAt ?? this.at) <= this.at && this.at < (closesAt ?? Infinity);
      return isActiveStudent(row) && (isWithin || knownIds.includes(row.course_section_id));
    };
    const own = byUser(rows).get(studentId)?.filter(counts) ?? [];
    return markOfIds([...new Set(own.map((row) => row.course_section_id))]);
  }
}

const byUser = memo((rows: EnrolmentRow[]) => group(rows, (row) => row.user_id));

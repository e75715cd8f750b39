// What Canvas said, as documents. A row is as small as what usually changes together.
import { groups, sort } from 'd3-array';
import { compareIds } from '../../course/people.ts';
import type { CourseFacts, Duty, Group, Id } from '../../course/record.ts';
import type { Person, Topic } from '../../course/record.ts';
import { boolean, listOf, number, optional, record, text, texts } from '../fields.ts';
import { enrolments } from '../observed/attendance.ts';
import { idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import { postRows, Posts } from './posts.ts';

const time = optional(number);
const deadlines = { firstPostDueAt: time, repliesDueAt: time };

export const Outlines = rebuildable<
  Pick<CourseFacts, 'name' | 'calendar' | 'sections' | 'assignments' | 'gaps'>
>('outlines', {
  name: text,
  calendar: record({ timeZone: text, startAt: time, endAt: time }),
  sections: listOf(record({ id: text, name: text })),
  assignments: listOf(record({ id: text, title: text, dueAt: time, takesText: boolean })),
  gaps: listOf(
    record({
      source: text,
      topicId: optional(text),
      explanation: text,
      isFault: optional(boolean),
      unseen: optional(record({ from: number, to: number })),
    }),
  ),
});

/** `teaches` is in two fields, since a path has one type. */
export type PersonRow = Omit<Person, 'visits' | 'teaches'> & {
  teachesCourse?: boolean;
  taughtSectionIds?: Id[];
};

export const People = rebuildable<PersonRow>('people', {
  id: text,
  name: text,
  role: text,
  sectionIds: texts,
  enrolments,
  finalScore: optional(number),
  teachesCourse: optional(boolean),
  taughtSectionIds: optional(texts),
});

export const Groups = rebuildable<Group>('groups', {
  id: text,
  name: text,
  setId: text,
  memberIds: texts,
});

export const Topics = rebuildable<Topic>('topics', {
  id: text,
  kind: text,
  title: text,
  text,
  createdAt: number,
  dueAt: time,
  checkpoints: optional(record({ ...deadlines, replies: number })),
  url: optional(text),
  group: optional(record({ id: text, rootTopicId: text })),
  assignmentId: optional(text),
  anonymous: boolean,
  audience: record({
    rules: listOf(
      record({
        to: record<{ kind: string; id?: Id; ids?: Id[] }>({
          kind: text,
          id: optional(text),
          ids: optional(texts),
        }),
        opensAt: time,
        closesAt: time,
      }),
    ),
    basis: optional(
      record({ mark: text, bySection: boolean, byGroup: boolean, byProgress: boolean }),
    ),
    unconfirmed: optional(boolean),
    unthreaded: optional(boolean),
    closed: boolean,
    postFirst: boolean,
  }),
});

/** Keyed by student. */
export const Duties = rebuildable<{ duties: Duty[] }>('duties', {
  duties: listOf(
    record<Duty>({
      studentId: text,
      assignmentId: text,
      dueAt: time,
      checkpoints: optional(record(deadlines)),
      excused: boolean,
      submittedAt: time,
      text: optional(text),
      score: optional(number),
    }),
  ),
});

/** Everything but what is observed: visits and events. */
export function factRows(facts: CourseFacts): RowSet[] {
  const duties = groups(facts.duties, (duty) => duty.studentId).map(([id, own]) => ({
    id,
    duties: own.sort((a, b) => compareIds(a.assignmentId, b.assignmentId)),
  }));
  const gaps = sort(facts.gaps, (a, b) => compareIds(a.topicId ?? '', b.topicId ?? ''));
  return [
    rowsFor(Outlines, [{ ...facts, gaps }]),
    rowsFor(People, facts.people.map(personRowOf), idOf),
    rowsFor(Groups, facts.groups, idOf),
    rowsFor(Topics, facts.topics, idOf),
    postRows(facts.posts),
    rowsFor(Duties, duties, idOf),
  ];
}

function personRowOf({ teaches, ...person }: Person): PersonRow {
  if (teaches === undefined) return person;
  return teaches === 'course'
    ? { ...person, teachesCourse: true }
    : { ...person, taughtSectionIds: teaches };
}

export function personFrom(row: PersonRow): Person {
  if (row.role === 'student') return { visits: null, ...row };
  const { teachesCourse, taughtSectionIds, ...person } = row;
  const teaches = teachesCourse ? 'course' : taughtSectionIds;
  return { visits: null, ...person, ...(teaches && { teaches }) };
}

/** Those of the courses that have the person on their roster, or a post of theirs. */
export async function courseKeysListing(courseKeys: string[], personId: Id): Promise<string[]> {
  const courseKey = { $in: courseKeys };
  return [
    ...(await People.model.distinct('courseKey', { courseKey, key: personId })),
    ...(await Posts.model.distinct('courseKey', { courseKey, authorIds: personId })),
  ];
}

// What Canvas said, as documents. A row is as small as what usually changes together.
import { group, groups, sort } from 'd3-array';
import { chunksOf } from '../../course/chunks.ts';
import { memo } from '../../course/memo.ts';
import { compareIds } from '../../course/people.ts';
import type { CourseFacts, Duty, Group, Id } from '../../course/record.ts';
import type { Person, Post, Topic } from '../../course/record.ts';
import { boolean, listOf, number, optional, record, text, texts } from '../fields.ts';
import { enrolments } from '../observed/attendance.ts';
import { idOf, keyAt, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import type { GenerationReader } from './reader.ts';

/** New threads come last, so a new post changes one document of its topic. */
const THREADS_PER_ROW = 15;
/** Keeps a row of the longest posts under MongoDB's 16 MB. */
const MOST_POSTS_PER_ROW = 200;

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

export const Posts = rebuildable<{ threadIds: Id[]; authorIds: Id[]; posts: Post[] }>(
  'posts',
  {
    threadIds: texts,
    authorIds: texts,
    posts: listOf(
      record({
        id: text,
        topicId: text,
        threadId: text,
        parentId: optional(text),
        authorId: optional(text),
        createdAt: number,
        text,
        mentionIds: texts,
        deleted: boolean,
      }),
    ),
  },
  ['threadIds', 'authorIds'],
);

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
    rowsFor(Posts, postRows(facts.posts), idOf),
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

function postRows(all: Post[]): { id: Id; threadIds: Id[]; authorIds: Id[]; posts: Post[] }[] {
  const byTopic = groups(
    all,
    (post) => post.topicId,
    (post) => post.threadId,
  );
  return byTopic.flatMap(([topicId, threads]) => {
    const oldestFirst = sort(
      threads,
      ([, posts]) => posts[0]?.createdAt,
      ([threadId]) => threadId,
    );
    return chunksOf(oldestFirst, THREADS_PER_ROW).flatMap((some, place) =>
      chunksOf(
        some.flatMap(([, posts]) => posts),
        MOST_POSTS_PER_ROW,
      ).map((posts, overflow) => ({
        id: `${topicId}/${keyAt(place)}/${keyAt(overflow)}`,
        threadIds: [...new Set(posts.map((post) => post.threadId))],
        authorIds: [...new Set(posts.flatMap((post) => post.authorId ?? []))],
        posts,
      })),
    );
  });
}

export interface ThreadChoice {
  threadIds?: Iterable<Id>;
  /** Every thread of these. */
  topicIds?: Iterable<Id>;
  /** Every thread that they wrote in. */
  studentId?: Id;
}

/** The posts of whole threads. */
export async function readThreads(reader: GenerationReader, choice: ThreadChoice): Promise<Post[]> {
  const { studentId } = choice;
  const [threadIds, topicIds] = [new Set(choice.threadIds), new Set(choice.topicIds)];
  const known = keysByThread(reader);
  const unknownIds = [...threadIds].filter((id) => !known.has(id));
  const found = [...threadIds].flatMap((id) => known.get(id) ?? []);
  const searched = await reader.search(Posts, [
    ...(unknownIds.length > 0 ? [{ threadIds: { $in: unknownIds } }] : []),
    ...(studentId === undefined ? [] : [{ authorIds: studentId }]),
  ]);
  const byPrefix = postKeysByPrefix(reader);
  // A long thread runs on into the other rows of its place.
  const keys = [...[...found, ...searched].map(placeOf), ...topicIds].flatMap(
    (prefix) => byPrefix.get(prefix) ?? [],
  );
  const rows = await reader.rows(Posts, keys.sort());
  for (const [key, row] of rows) for (const id of row.threadIds) known.set(id, key);
  const posts = [...rows.values()].flatMap((row) => row.posts);
  for (const post of posts) if (post.authorId === studentId) threadIds.add(post.threadId);
  return posts.filter((post) => threadIds.has(post.threadId) || topicIds.has(post.topicId));
}

/** For the rows that have been read, which need no search. */
const keysByThread = memo<GenerationReader, [], Map<Id, string>>(() => new Map());

const placeOf = (key: string): string => key.slice(0, key.lastIndexOf('/'));

/** Each key under its topic's id, and under its place in the topic. */
const postKeysByPrefix = memo((reader: GenerationReader): Map<string, string[]> => {
  const keys = reader.keys(Posts);
  return new Map([...group(keys, placeOf), ...group(keys, (key) => placeOf(placeOf(key)))]);
});

/** Those of the courses that have the person on their roster, or a post of theirs. */
export async function courseKeysListing(courseKeys: string[], personId: Id): Promise<string[]> {
  const courseKey = { $in: courseKeys };
  return [
    ...(await People.model.distinct('courseKey', { courseKey, key: personId })),
    ...(await Posts.model.distinct('courseKey', { courseKey, authorIds: personId })),
  ];
}

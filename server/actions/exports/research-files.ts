import { flatRollup, range, sort } from 'd3-array';
import type { Snapshot, StudentResult } from '../../analysis/score.ts';
import { countByWeek } from '../../course/calendar.ts';
import { contributionsTo } from '../../course/contributions.ts';
import type { Contribution } from '../../course/contributions.ts';
import type { Course } from '../../course/course.ts';
import { isUnread, topicFor } from '../../course/discussions.ts';
import type { Discussion } from '../../course/discussions.ts';
import { exchangesOf, namedExchangesOf } from '../../course/exchanges.ts';
import { indexById, isEnrolled } from '../../course/people.ts';
import type { Id, Person } from '../../course/record.ts';
import { discussionIdOf, postsById, topicsById } from '../../course/threads.ts';
import { csvLines } from '../../files/csv-out.ts';
import { toGraphml } from '../../files/graphml.ts';
import { tableOf } from './table.ts';
import type { ResearchColumn, ResearchTable } from './table.ts';

/** What an export holds, and what it calls things. */
export interface ExportScope {
  students: Person[];
  discussions: Discussion[];
  hasNames: boolean;
  /** The id to write: the source's own, or a pseudonym. */
  idOf: (kind: 'student' | 'topic' | 'thread' | 'post', id: Id) => Id;
}

interface ExportedStudent {
  id: Id;
  person: Person;
  /** Absent once they have left. */
  result: StudentResult | undefined;
}

interface StudentInDiscussion {
  id: Id;
  discussion: Discussion;
  topic: ReturnType<typeof topicFor>;
  own: Contribution | undefined;
}

interface ExportSource extends Omit<ExportScope, 'students'> {
  course: Course;
  snapshot: Snapshot;
  students: ExportedStudent[];
  /** Null for someone who is unknown or left out. */
  studentId: (id: Id | null) => Id | null;
}

const STUDENT_ID: ResearchColumn<{ id: Id }> = [
  'student_id',
  'string',
  'The student.',
  ({ id }) => id,
];

/** Each file's content by its name. None holds what anyone wrote, or any title. */
export function researchFiles(
  course: Course,
  snapshot: Snapshot,
  scope: ExportScope,
): Record<string, string> {
  const results = indexById(snapshot.students);
  // In the order of the written ids, since the order of the real ones would undo a pseudonym.
  const students = sort(
    scope.students.map((person) => ({
      id: scope.idOf('student', person.id),
      person,
      result: results.get(person.id),
    })),
    ({ id }) => id,
  );
  const ids = new Map<Id | null, Id>(students.map(({ id, person }) => [person.id, id]));
  const studentId = (id: Id | null): Id | null => ids.get(id) ?? null;
  const source = { ...scope, course, snapshot, students, studentId };
  const tables = [
    studentsTable,
    exchangesTable,
    weeksTable,
    participationTable,
    embeddingsTable,
  ].map((build) => build(source));
  return {
    ...Object.fromEntries(tables.map(({ file, text }) => [file, text])),
    'network.graphml': network(source),
    'dictionary.csv': csvLines([
      ['file', 'column', 'type', 'meaning'],
      ...tables.flatMap(({ dictionary }) => dictionary),
    ]),
  };
}

function studentsTable({ students, hasNames, course }: ExportSource): ResearchTable {
  const name: ResearchColumn<ExportedStudent> = [
    'name',
    'string',
    'Their name.',
    (s) => s.person.name,
  ];
  // prettier-ignore
  return tableOf<ExportedStudent>('students.csv', students, [
    STUDENT_ID,
    ...(hasNames ? [name] : []),
    ['as_of', 'datetime', 'When the course was analysed. All times are in UTC.', () => course.asOf],
    ['enrolled', 'boolean', 'False once they have left. They then have no measures.', (s) => isEnrolled(s.person)],
    ['posts', 'integer', 'What they wrote in discussions.', (s) => s.result?.participation.posts],
    ['exchanges_given', 'integer', 'Exchanges that they made.', (s) => s.result?.participation.given],
    ['exchanges_received', 'integer', 'Exchanges that classmates made with them.', (s) => s.result?.participation.received],
    ['last_exchange_at', 'datetime', 'Empty if they have had none.', (s) => s.result?.participation.lastExchangeAt],
    ['risk', 'number', 'The probability of no exchange in the next 14 days of class.', (s) => s.result?.risk],
    ['flags', 'string', 'The kinds of their flags, with spaces between.', (s) => s.result?.flags.map(({ kind }) => kind).join(' ')],
    ['points', 'integer', 'Engagement Index points.', (s) => s.result?.points],
    ['assets_authored', 'integer', 'Posts and other work that they made.', (s) => s.result?.sociality.assetsAuthored],
    ['peer_assets_visited', 'integer', "Classmates' assets that they responded to or opened. Empty if unknown.", (s) => s.result?.sociality.peerAssetsVisited],
    ['total_asset_popularity', 'integer', 'Classmates who interacted with each of their assets, summed. Empty if unknown.', (s) => s.result?.sociality.totalAssetPopularity],
    ['median_asset_popularity', 'number', 'The median of the same.', (s) => s.result?.sociality.medianAssetPopularity],
    ['goal_class', 'string', 'setter, participant or bystander.', (s) => s.result?.goalClass],
    ['connection_class', 'string', 'S1 to S7, as in the method for goals.', (s) => s.result?.connectionClass],
  ]);
}

function exchangesTable({ course, studentId, idOf }: ExportSource): ResearchTable {
  const exchanges = exchangesOf(course).filter(
    ({ fromId, toId }) => (studentId(fromId) ?? studentId(toId)) !== null,
  );
  const topicIdOf = (postId: Id): Id | null => {
    const topic = topicsById(course).get(postsById(course).get(postId)?.topicId ?? '');
    return topic ? idOf('topic', discussionIdOf(topic)) : null;
  };
  const unknown = 'Empty if the source hides them, or if they are left out of this export.';
  // prettier-ignore
  return tableOf('exchanges.csv', exchanges, [
    ['from_id', 'string', `Who answered, mentioned, commented or reviewed. ${unknown}`, (e) => studentId(e.fromId)],
    ['to_id', 'string', `The classmate. ${unknown}`, (e) => studentId(e.toId)],
    ['at', 'datetime', 'When.', (e) => e.at],
    ['thread_id', 'string', 'Empty outside discussions.', (e) => e.threadId && idOf('thread', e.threadId)],
    ['topic_id', 'string', "The thread's discussion.", (e) => e.postId && topicIdOf(e.postId)],
    ['post_id', 'string', 'The post that made it.', (e) => e.postId && idOf('post', e.postId)],
    ['kind', 'string', 'reply, mention or comment (which includes a review).', (e) => e.kind],
  ]);
}

function weeksTable({ students, snapshot }: ExportSource): ResearchTable {
  const { calendar } = snapshot.attention;
  const rows = students.flatMap(({ id, person, result }) => {
    if (!result) return [];
    const given = countByWeek(calendar, result.given.times);
    const received = countByWeek(calendar, result.received.times);
    return calendar.weeks.flatMap((week, index) => {
      const counts = [result.weeklyPosts[index], given[index], received[index]];
      const isIn = person.enrolments.some(({ from }) => from < week.to) || counts.some(Boolean);
      return isIn ? { id, week, index, counts } : [];
    });
  });
  // prettier-ignore
  return tableOf('weeks.csv', rows, [
    STUDENT_ID,
    ['week', 'integer', 'From 1. A student has a row for each week since they joined.', (w) => w.index + 1],
    ['starts_at', 'datetime', "When the class's week turns over.", (w) => w.week.from],
    ['is_break', 'boolean', 'The class was on a break.', (w) => w.week.isBreak],
    ['is_finished', 'boolean', 'False for the week under way.', (w) => w.week.finished],
    ['posts', 'integer', 'What they wrote in discussions.', (w) => w.counts[0]],
    ['exchanges_given', 'integer', 'Exchanges that they made.', (w) => w.counts[1]],
    ['exchanges_received', 'integer', 'Exchanges that classmates made with them.', (w) => w.counts[2]],
  ]);
}

function participationTable({ course, students, discussions, idOf }: ExportSource): ResearchTable {
  function* rows(): Iterable<StudentInDiscussion> {
    for (const discussion of discussions) {
      const contributions = contributionsTo(course, discussion);
      for (const { id, person } of students) {
        const topic = topicFor(course, discussion, person);
        yield { id, discussion, topic, own: contributions.get(person.id) };
      }
    }
  }
  // prettier-ignore
  return tableOf('participation.csv', rows(), [
    ['topic_id', 'string', "A discussion under a prompt. Its groups' copies count as one.", (p) => idOf('topic', p.discussion.id)],
    STUDENT_ID,
    ['first_posts', 'integer', 'Threads that they opened. No count includes deleted posts.', (p) => p.own?.firstPosts.length ?? 0],
    ['replies', 'integer', 'Their answers to classmates.', (p) => p.own?.replies.length ?? 0],
    ['replies_received', 'integer', "Classmates' answers to them.", (p) => p.own?.received ?? 0],
    ['posts', 'integer', 'All that they wrote in it.', (p) => p.own?.posts.length ?? 0],
    ['first_post_at', 'datetime', 'Empty if they have none.', (p) => p.own?.firstPosts[0]?.createdAt],
    ['assigned', 'boolean', 'It is set for them. Files do not say, so there it is set for all.', (p) => !!p.topic],
    ['fully_read', 'boolean', 'False if Kith could not read it all. A zero may then be missing data.', (p) => !isUnread(course, p.topic ?? p.discussion.root)],
  ]);
}

function embeddingsTable({ students }: ExportSource): ResearchTable {
  const rows = students.flatMap(({ id, result }) =>
    result?.embedding ? { id, vector: result.embedding } : [],
  );
  return tableOf('embeddings.csv', rows, [
    STUDENT_ID,
    ...range(rows[0]?.vector.length ?? 0).map((index): ResearchColumn<(typeof rows)[number]> => [
      `dim_${index + 1}`,
      'number',
      'Part of their student2vec vector, which has unit length. Not comparable between courses.',
      ({ vector }) => vector[index],
    ]),
  ]);
}

function network({ course, students, studentId, hasNames }: ExportSource): string {
  const ties = flatRollup(
    namedExchangesOf(course),
    ({ length }) => length,
    ({ fromId }) => studentId(fromId),
    ({ toId }) => studentId(toId),
  );
  return toGraphml({
    attributes: { label: 'string', enrolled: 'boolean', posts: 'int', risk: 'double' },
    nodes: students.map(({ id, person, result }) => ({
      id,
      values: {
        label: hasNames ? person.name : id,
        enrolled: isEnrolled(person),
        posts: result?.participation.posts ?? null,
        risk: result?.risk ?? null,
      },
    })),
    edges: ties.flatMap(([source, target, weight]) =>
      source !== null && target !== null ? { source, target, weight } : [],
    ),
  });
}

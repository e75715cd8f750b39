// Canvas tells only the present. What Kith saw as it happened is kept here, a row for each person.
import { isDeepStrictEqual } from 'node:util';
import { groups } from 'd3-array';
import type { Model } from 'mongoose';
import type { CourseEvent, CourseFacts, Id, Person } from '../../course/record.ts';
import type { StoredCourse } from '../courses.ts';
import { listOf, number, numbers, optional, record, text, texts } from '../fields.ts';
import type { Field } from '../fields.ts';
import { courseCollection, isDuplicateKey } from '../owned.ts';

interface PersonKey {
  courseKey: string;
  studentId: Id;
  /** The job that last wrote it. An older job cannot replace it. */
  epoch: number;
}

/** The name and sections are here too, since Canvas may one day stop listing the person. */
type Attendance = Pick<Person, 'name' | 'role' | 'sectionIds' | 'enrolments' | 'visits'>;

interface OwnEvents {
  events: Omit<CourseEvent, 'actorId'>[];
}

type Own<Row> = Row & { studentId: Id };

export type ObservedFacts = Pick<CourseFacts, 'people' | 'events'>;

export const enrolments: Field<Person['enrolments']> = listOf(
  record({ from: number, to: optional(number) }),
);

const KEY = { studentId: text, epoch: number };
const BY_PERSON = { courseKey: 1, studentId: 1 } as const;
const WITHOUT_KEY = { _id: 0, courseKey: 0, epoch: 0 };

const Attendances = courseCollection<PersonKey & Attendance>(
  'attendance',
  { ...KEY, name: text, role: text, sectionIds: texts, enrolments, visits: optional(numbers) },
  [[BY_PERSON, { unique: true }]],
);

/** Likes are dated when first seen, and Canvas hides the work and reviews of students who leave. */
const Events = courseCollection<PersonKey & OwnEvents>(
  'events',
  { ...KEY, events: listOf(record({ action: text, at: number, assetId: optional(text) })) },
  [[BY_PERSON, { unique: true }]],
);

export const OBSERVED_FACTS = [Attendances.modelName, Events.modelName];

/** The whole course's, or one person's. */
export async function findObserved(courseKey: string, studentId?: Id): Promise<ObservedFacts> {
  const filter = { courseKey, ...(studentId !== undefined && { studentId }) };
  const [attendances, events] = await Promise.all([
    Attendances.find(filter, WITHOUT_KEY).sort(BY_PERSON).lean<Own<Attendance>[]>(),
    Events.find(filter, WITHOUT_KEY).sort(BY_PERSON).lean<Own<OwnEvents>[]>(),
  ]);
  return {
    people: attendances.map(({ studentId: id, ...person }) => ({ id, ...person })),
    events: events.flatMap(({ studentId: actorId, events: own }) =>
      own.map(({ action, at, assetId }) => ({ actorId, action, at, assetId })),
    ),
  };
}

export async function courseKeysObserving(courseKeys: string[], studentId: Id): Promise<string[]> {
  const filter = { courseKey: { $in: courseKeys }, studentId };
  return [
    ...(await Attendances.distinct('courseKey', filter)),
    ...(await Events.distinct('courseKey', filter)),
  ];
}

/** Writes the rows that differ from `stored`, and gives whose they were. */
export async function saveObserved(
  held: StoredCourse,
  stored: ObservedFacts,
  seen: ObservedFacts,
): Promise<{ attendance: Id[]; events: Id[] }> {
  return {
    attendance: await saveChanged(Attendances, held, attendanceOf(stored), attendanceOf(seen)),
    events: await saveChanged(Events, held, eventsOf(stored), eventsOf(seen)),
  };
}

function attendanceOf({ people }: ObservedFacts): Map<Id, Attendance> {
  return new Map(
    people.map(({ id, name, role, sectionIds, enrolments, visits }) => [
      id,
      { name, role, sectionIds, enrolments, visits },
    ]),
  );
}

function eventsOf({ events }: ObservedFacts): Map<Id, OwnEvents> {
  const labelOf = ({ action, assetId }: CourseEvent): string => `${action} ${assetId ?? ''}`;
  return new Map(
    groups(events, (event) => event.actorId).map(([id, own]) => {
      own.sort((a, b) => a.at - b.at || (labelOf(a) < labelOf(b) ? -1 : 1));
      return [id, { events: own.map(({ action, at, assetId }) => ({ action, at, assetId })) }];
    }),
  );
}

async function saveChanged<Row extends object>(
  { collection }: Model<PersonKey & Row>,
  { key: courseKey, work: { epoch } }: StoredCourse,
  before: Map<Id, Row>,
  after: Map<Id, Row>,
): Promise<Id[]> {
  const changedIds = [...new Set([...before.keys(), ...after.keys()])].filter(
    (id) => !isDeepStrictEqual(before.get(id), after.get(id)),
  );
  if (changedIds.length === 0) return [];
  const writes = changedIds.map((studentId) => {
    const filter = { courseKey, studentId, epoch: { $lte: epoch } };
    const row = after.get(studentId);
    const replacement = { courseKey, studentId, epoch, ...row };
    return row ? { replaceOne: { filter, replacement, upsert: true } } : { deleteOne: { filter } };
  });
  await collection.bulkWrite(writes).catch((error: unknown) => {
    // A later job has written the row, so this one is about to find that it cannot publish.
    if (!isDuplicateKey(error)) throw error;
  });
  return changedIds;
}

// A whole reading of Canvas: its facts, and what the next sync needs to tell what has changed.
import { groups, sort } from 'd3-array';
import type { CanvasReading, Memory } from '../../canvas/reading.ts';
import { emptyFacts } from '../../course/record.ts';
import type { CourseFacts, Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { listOf, mapOf, number, optional, record, text, texts } from '../fields.ts';
import type { ObservedFacts } from '../observed/attendance.ts';
import { idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import { Duties, Groups, Outlines, People, personFrom, Posts, Topics } from './facts.ts';
import type { GenerationReader } from './reader.ts';

type SyncTimes = Pick<Memory, 'rosterAt' | 'submissionsAt'>;

const Marks = rebuildable<Omit<Memory, keyof SyncTimes>>('marks', {
  choices: optional(text),
  roster: text,
  modules: text,
  topics: mapOf(
    record({
      entries: optional(text),
      audience: text,
      view: optional(text),
      messages: optional(text),
      opening: optional(text),
    }),
  ),
  assignments: mapOf(text),
});

/** When each source was last confirmed. Every sync changes it, so it is apart from the facts. */
const Checks = rebuildable<SyncTimes & { audiences: { at: Time | null; topicIds: Id[] }[] }>(
  'checks',
  {
    rosterAt: number,
    submissionsAt: number,
    audiences: listOf(record({ at: optional(number), topicIds: texts })),
  },
);

/** Makes the next sync read everything. */
const NO_MEMORY: Memory = {
  choices: null,
  roster: '',
  modules: '',
  topics: {},
  assignments: {},
  rosterAt: 0,
  submissionsAt: 0,
};

export function memoryRows({ topics }: CourseFacts, memory = NO_MEMORY): RowSet[] {
  const audiences = groups(sort(topics, idOf), ({ audience }) => audience.checkedAt).map(
    ([at, checked]) => ({ at, topicIds: checked.map(idOf) }),
  );
  return [rowsFor(Marks, [memory]), rowsFor(Checks, [{ ...memory, audiences }])];
}

/** The facts with no posts, duties, events or visits. Null if the generation has none. */
export async function readOutlineFacts(reader: GenerationReader): Promise<CourseFacts | null> {
  const [outline, checks, people, groupRows, topics] = await Promise.all([
    reader.only(Outlines),
    reader.only(Checks),
    reader.all(People),
    reader.all(Groups),
    reader.all(Topics),
  ]);
  if (!outline || !checks) return null;
  const checkedAt = new Map(
    checks.audiences.flatMap(({ at, topicIds }) => topicIds.map((id) => [id, at] as const)),
  );
  return {
    ...emptyFacts(),
    ...outline,
    people: people.map(personFrom),
    groups: groupRows,
    topics: topics.map((topic) => ({
      ...topic,
      audience: { ...topic.audience, checkedAt: checkedAt.get(topic.id) ?? null },
    })),
  };
}

/** What was observed wins: it is written first, so after a crash or a restore it may be newer. */
export async function readReading(
  reader: GenerationReader,
  observed: ObservedFacts,
): Promise<CanvasReading | null> {
  const [outline, marks, posts, duties] = await Promise.all([
    readOutlineFacts(reader),
    reader.only(Marks),
    reader.all(Posts),
    reader.all(Duties),
  ]);
  const checks = await reader.only(Checks);
  if (!outline || !marks || !checks) return null;
  const people = new Map(outline.people.map((person) => [person.id, person]));
  for (const seen of observed.people) people.set(seen.id, { ...people.get(seen.id), ...seen });
  return {
    facts: {
      ...outline,
      people: [...people.values()],
      posts: posts.flatMap((row) => row.posts),
      duties: duties.flatMap((row) => row.duties),
      events: observed.events,
    },
    memory: { ...marks, rosterAt: checks.rosterAt, submissionsAt: checks.submissionsAt },
  };
}

/** What a sync starts from when everything rebuildable is lost. */
export function readingOfObserved(observed: ObservedFacts): CanvasReading | null {
  if (observed.people.length === 0) return null;
  return { facts: { ...emptyFacts(), ...observed }, memory: NO_MEMORY };
}

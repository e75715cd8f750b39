// A whole reading of Canvas: its facts, and what the next sync needs to tell what has changed.
import type { CanvasReading, Memory } from '../../canvas/reading.ts';
import { emptyFacts } from '../../course/record.ts';
import type { CourseFacts } from '../../course/record.ts';
import { boolean, mapOf, number, optional, record, text } from '../fields.ts';
import type { ObservedFacts } from '../observed/attendance.ts';
import { rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import { Duties, Groups, Outlines, People, personFrom, Topics } from './facts.ts';
import { readPosts } from './posts.ts';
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
      failing: optional(boolean),
      view: optional(text),
      messages: optional(text),
      opening: optional(text),
    }),
  ),
  assignments: mapOf(text),
  term: optional(record({ opensAt: optional(number), closesAt: optional(number) })),
});

/** When each source was last confirmed. Every sync changes it, so it is apart from the facts. */
const Checks = rebuildable<SyncTimes>('checks', { rosterAt: number, submissionsAt: number });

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

export function memoryRows(memory = NO_MEMORY): RowSet[] {
  return [rowsFor(Marks, [memory]), rowsFor(Checks, [memory])];
}

/** The facts with no posts, duties, events or visits. Null if the generation has none. */
export async function readOutlineFacts(reader: GenerationReader): Promise<CourseFacts | null> {
  const [outline, people, groups, topics] = await Promise.all([
    reader.only(Outlines),
    reader.all(People),
    reader.all(Groups),
    reader.all(Topics),
  ]);
  return outline && { ...emptyFacts(), ...outline, people: people.map(personFrom), groups, topics };
}

/** What was observed wins: it is written first, so after a crash or a restore it may be newer. */
export async function readReading(
  reader: GenerationReader,
  observed: ObservedFacts,
): Promise<CanvasReading | null> {
  const [outline, marks, duties] = await Promise.all([
    readOutlineFacts(reader),
    reader.only(Marks),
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
      posts: await readPosts(reader, [...people.values()]),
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

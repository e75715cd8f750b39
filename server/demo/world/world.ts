import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { createClock } from './clock.ts';
import { newLtiIds } from './lti-ids.ts';
import type { SimCourse, User, World } from './types.ts';

/** Canvas's global id is shard x 10^13 + local id. */
const FOREIGN_SHARD = 2107n * 10n ** 13n;
const DEFAULT_ZONE = 'America/Chicago';

export function createWorld({
  name = 'Lakeshore University',
  now,
  longIds = false,
}: { name?: string; now?: Time; longIds?: boolean } = {}): World {
  const clock = createClock(now);
  return { name, clock, longIds, lastId: 100, users: new Map(), courses: [], conversations: [] };
}

export function newId(world: World, long = world.longIds): Id {
  world.lastId += 1;
  return String(long ? FOREIGN_SHARD + BigInt(world.lastId) : world.lastId);
}

export function localId(id: Id): number {
  return Number(id.slice(-13));
}

export function addUser(world: World, name: string, details: Partial<User> = {}): User {
  const id = newId(world, world.longIds || world.users.size % 5 === 4);
  const user = {
    id,
    name,
    timeZone: DEFAULT_ZONE,
    highContrast: false,
    admin: null,
    ltiIds: newLtiIds(id),
    pastLtiIds: [],
    mergedIntoId: null,
    ...details,
  };
  world.users.set(user.id, user);
  return user;
}

/** A published course with one section and nobody in it. */
export function addCourse(world: World, name: string, details: Partial<SimCourse> = {}): SimCourse {
  const course: SimCourse = {
    world,
    id: newId(world),
    name,
    code: name,
    timeZone: DEFAULT_ZONE,
    startAt: null,
    endAt: null,
    published: true,
    sections: [{ id: newId(world), name: 'Section 1' }],
    enrolments: new Map(),
    groupSets: [],
    topics: new Map(),
    modules: [],
    assignments: [],
    pages: [],
    ...details,
  };
  world.courses.push(course);
  return course;
}

/** The item that a look-up must have found. */
export function required<T>(item: T | null | undefined, what: string): T {
  if (item === undefined || item === null) throw new Error(`The simulator has no ${what}.`);
  return item;
}

export function firstCourse(world: World): SimCourse {
  return required(world.courses[0], 'course');
}

export function userOf(world: World, id: Id): User {
  return required(world.users.get(id), `user ${id}`);
}

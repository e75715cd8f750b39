import { compareIds } from '../course/people.ts';
import type { Id, Person } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { placeOf, quoted, rowError } from './table.ts';
import type { Place } from './table.ts';

export interface RosterEntry {
  name: string;
  role: Person['role'] | null;
  firstAt: Time;
  leftAt: Time | null;
  /** A row that names them. */
  place: Place;
}

/** People, as gathered from the rows that name them. */
export type FileRoster = Map<Id, RosterEntry>;

export function enrol(roster: FileRoster, id: Id, seen: RosterEntry): void {
  const member = roster.get(id);
  if (!member) {
    roster.set(id, seen);
    return;
  }
  if (seen.role && member.role && seen.role !== member.role) {
    const cause = `${quoted(id)} has another role in ${placeOf(member.place)}. Give each person one role.`;
    throw rowError(seen.place, cause);
  }
  member.role ??= seen.role;
  member.leftAt ??= seen.leftAt;
  if (seen.name && (!member.name || seen.firstAt < member.firstAt)) member.name = seen.name;
  member.firstAt = Math.min(member.firstAt, seen.firstAt);
}

/** Adds those who have no row. The list's roles outrank the rows'. Gives the ids that it lacks. */
export function applyClassList(roster: FileRoster, listed: FileRoster): Id[] {
  const unlistedIds = [...roster.keys()].filter((id) => !listed.has(id));
  for (const [id, entry] of listed) {
    const { name, role, firstAt } = roster.get(id) ?? entry;
    roster.set(id, {
      ...entry,
      name: name || entry.name,
      role: entry.role ?? role,
      firstAt: Math.min(firstAt, entry.firstAt),
    });
  }
  return unlistedIds;
}

export function peopleOf(roster: FileRoster): Person[] {
  return [...roster]
    .sort(([a], [b]) => compareIds(a, b))
    .map(([id, { name, role, firstAt, leftAt }]) => ({
      id,
      name: name.normalize() || id,
      role: role ?? 'student',
      sectionIds: [],
      enrolments: [{ from: firstAt, to: leftAt === null ? null : Math.max(firstAt, leftAt) }],
      visits: null,
    }));
}

type NamedPeople = ReadonlyMap<Id, { name: string }>;

/**
 * The users of an events file who need another id on the roster. SuiteC numbers its users itself,
 * so a name that only one person has on each side outranks an id.
 */
export function matchUsers(roster: NamedPeople, users: NamedPeople): Map<Id, Id> {
  const known = idsByName(roster);
  const matches = new Map<Id, Id>();
  for (const [name, id] of idsByName(users)) {
    const knownId = known.get(name);
    if (id && knownId) matches.set(id, knownId);
  }
  // Where most names have one id on both sides, the others are namesakes.
  const agreeing = [...matches].filter(([id, knownId]) => id === knownId).length;
  if (matches.size === 0 || agreeing > matches.size / 2) return new Map();
  // The two sides number people differently, so an equal id is a coincidence.
  for (const id of users.keys()) {
    if (!matches.has(id) && roster.has(id)) matches.set(id, `suitec-${id}`);
  }
  return matches;
}

/** Null for a name that several people share. "Okafor, Ada" and "Ada Okafor" are one name. */
function idsByName(people: NamedPeople): Map<string, Id | null> {
  const ids = new Map<string, Id | null>();
  for (const [id, { name }] of people) {
    const words = name
      .normalize()
      .toLowerCase()
      .match(/[^\s,]+/g);
    const key = words?.sort().join(' ');
    if (key) ids.set(key, ids.has(key) ? null : id);
  }
  return ids;
}

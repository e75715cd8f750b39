import { compareIds } from '../course/people.ts';
import type { Id, Person } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { quoted, rowError } from './table.ts';
import type { Table } from './table.ts';

interface Member {
  name: string;
  role: Person['role'] | null;
  firstAt: Time;
}

/** Files have no class list, so people are gathered from the rows that name them. */
export type Roster = Map<Id, Member>;

export function enrol(roster: Roster, id: Id, seen: Member, table: Table, row: number): void {
  const member = roster.get(id);
  if (!member) {
    roster.set(id, seen);
    return;
  }
  if (seen.role && member.role && seen.role !== member.role) {
    const cause = `${quoted(id)} is a student in one row and an instructor in another. Give each person one role.`;
    throw rowError(table, row, cause);
  }
  member.role ??= seen.role;
  if (seen.name && (!member.name || seen.firstAt < member.firstAt)) member.name = seen.name;
  member.firstAt = Math.min(member.firstAt, seen.firstAt);
}

export function peopleOf(roster: Roster): Person[] {
  return [...roster]
    .sort(([a], [b]) => compareIds(a, b))
    .map(([id, { name, role, firstAt }]) => ({
      id,
      name: name || id,
      role: role ?? 'student',
      sectionIds: [],
      enrolments: [{ from: firstAt, to: null }],
      visits: null,
    }));
}

/**
 * The roster's id for each user of an events file. SuiteC numbers its users itself, so a name that
 * only one person has on each side outranks an id.
 */
export function matchUsers(roster: Roster, namesById: Map<Id, string>): Map<Id, Id> {
  const known = idsByName([...roster].map(([id, { name }]) => [id, name]));
  const matches = new Map<Id, Id>();
  for (const [name, id] of idsByName([...namesById])) {
    const knownId = known.get(name);
    if (id && knownId) matches.set(id, knownId);
  }
  const idsDiffer = [...matches].some(([id, knownId]) => id !== knownId);
  for (const id of namesById.keys()) {
    if (!matches.has(id)) matches.set(id, idsDiffer && roster.has(id) ? `suitec-${id}` : id);
  }
  return matches;
}

/** Null for a name that several people share. "Okafor, Ada" and "Ada Okafor" are one name. */
function idsByName(people: [Id, string][]): Map<string, Id | null> {
  const ids = new Map<string, Id | null>();
  for (const [id, name] of people) {
    const words = name
      .normalize()
      .toLowerCase()
      .match(/[^\s,]+/g);
    const key = words?.sort().join(' ');
    if (key) ids.set(key, ids.has(key) ? null : id);
  }
  return ids;
}

import { compareIds, isEnrolled } from '../course/people.ts';
import type { Gap, Group, Id, Person, Section } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { openingsOf, ownersOf, readEnrolments, sectionRow, withinDates } from './enrolments.ts';
import type { EnrolmentRow, SectionRow } from './enrolments.ts';
import { gapFor } from './gaps.ts';
import type { Unread } from './gaps.ts';
import { readGroups } from './groups.ts';
import { readListing, withKnown } from './lists.ts';
import type { Listing } from './lists.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { byId } from './order.ts';
import { peopleFrom } from './people.ts';
import type { Sync } from './reading.ts';
import type { CourseSource, Opening } from './source.ts';

export interface Roster {
  people: Person[];
  sections: Section[];
  groups: Group[];
  gaps: Gap[];
  /** The people and groups that are as last read, since this sync could not read them. */
  unsure: { personIds: Set<Id>; groupIds: Set<Id> };
  /** When each enrolled student may take part. */
  openings: Map<Id, Opening>;
  /** Dropped students too. */
  studentIds: Set<Id>;
  mark: Mark;
}

export const ROSTER_SOURCES: Gap['source'][] = ['roster', 'sections', 'groups', 'last-activity'];

const PEOPLE: Unread = {
  source: 'roster',
  routes: ['enrollments'],
  what: 'some enrolments',
  effect: 'those people are missing or out of date',
  hidesActivity: true,
};

const SECTIONS: Unread = {
  source: 'sections',
  routes: ['sections'],
  what: "the course's sections",
  effect: 'their names and dates may be missing or out of date',
};

const GROUPS: Unread = {
  source: 'groups',
  routes: ['groups', 'groupMemberships'],
  what: "all of the course's groups",
  effect: 'work done in groups may be missing',
  hidesActivity: true,
};

export function readSections({ client, courseId }: CourseSource): Promise<Listing<SectionRow>> {
  return readListing(client, { route: 'sections', ids: [courseId] }, sectionRow);
}

export async function readRoster(
  sync: Sync,
  usual: Opening,
  courseEndAt: Time | null,
): Promise<Roster> {
  const { previous, now } = sync;
  const [enrolments, sections, groups] = await Promise.all([
    readEnrolments(sync),
    readSections(sync),
    readGroups(sync),
  ]);
  sync.onEnrolments?.(enrolments.rows);
  const owners = ownersOf(enrolments.rejected);
  const personIds = new Set([...owners].filter((each) => each !== null));
  const rows = withinDates(enrolments.rows, sections.rows, courseEndAt, now);
  // A drop is observed once and kept, so none is made or undone on half the evidence.
  const { people, gaps } = peopleFrom(sync, rows, (person, own) => {
    if (owners.has(null) && own.length === 0) personIds.add(person.id);
    return personIds.has(person.id) || (!sections.isWhole && isUnchangedSinceDrop(person, own));
  });
  const named = sections.rows.map(({ id, name }) => ({ id, name }));
  const knownIds = new Set(people.map((person) => person.id));
  const fresh = groups.rows.map((group) => ({
    ...group,
    memberIds: group.memberIds.filter((each) => knownIds.has(each)),
  }));
  const all = groups.isWhole ? fresh : withKnown(fresh, previous?.facts.groups ?? [], idOf);
  return rosterOf({
    people,
    sections: sections.isWhole ? named : withKnown(named, previous?.facts.sections ?? [], idOf),
    groups: all,
    unsure: { personIds, groupIds: new Set(all.slice(fresh.length).map(idOf)) },
    openings: openingsOf(rows, sections.rows, usual, now),
    gaps: [
      ...gaps,
      ...(owners.size > 0 ? [gapFor(sync, PEOPLE)] : []),
      ...(sections.isWhole ? [] : [gapFor(sync, SECTIONS)]),
      ...(groups.isWhole ? [] : [gapFor(sync, GROUPS)]),
    ],
  });
}

const idOf = ({ id }: { id: Id }): Id => id;

/** They may have left by their section's dates, which leave the enrolment itself as it was. */
function isUnchangedSinceDrop({ enrolments }: Person, rows: EnrolmentRow[]): boolean {
  const leftAt = enrolments.at(-1)?.to ?? null;
  return leftAt !== null && rows.every((row) => (row.updated_at ?? leftAt) <= leftAt);
}

type RosterParts = Pick<Roster, 'people' | 'sections' | 'groups' | 'gaps'> &
  Partial<Pick<Roster, 'unsure' | 'openings'>>;

export function rosterOf(parts: RosterParts): Roster {
  const [people, groups] = [parts.people.toSorted(byId), parts.groups.toSorted(byId)];
  const {
    unsure = { personIds: new Set(), groupIds: new Set() },
    openings = new Map<Id, Opening>(),
  } = parts;
  const students = people.filter(({ role }) => role === 'student');
  return {
    people,
    sections: parts.sections,
    groups,
    gaps: parts.gaps,
    unsure,
    openings,
    studentIds: new Set(students.map((student) => student.id)),
    mark: markOf(
      students
        .filter(isEnrolled)
        .map(({ id, sectionIds }) => [id, sectionIds, openings.get(id)?.closesAt]),
      groups.map((group) => [group.id, group.memberIds]),
      [...unsure.personIds, ...unsure.groupIds].sort(compareIds),
    ),
  };
}

export function lacksGroups({ gaps }: Pick<Roster, 'gaps'>): boolean {
  return gaps.some(({ source }) => source === 'groups');
}

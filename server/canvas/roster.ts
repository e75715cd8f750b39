import { z } from 'zod';
import { compareIds, isEnrolled } from '../course/people.ts';
import type { Gap, Group, Id, Person, Section } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { readEnrolments, sectionRow, withinDates } from './enrolments.ts';
import { unlessRefused } from './errors.ts';
import { id, optionalId, orElse, text } from './fields.ts';
import { markOf } from './marks.ts';
import type { Mark } from './marks.ts';
import { byId } from './order.ts';
import { peopleFrom } from './people.ts';
import type { Sync } from './reading.ts';

export interface Roster {
  people: Person[];
  sections: Section[];
  groups: Group[];
  gaps: Gap[];
  /** Dropped students too. */
  studentIds: Set<Id>;
  mark: Mark;
}

export const ROSTER_SOURCES: Gap['source'][] = ['sections', 'groups', 'last-activity'];

const NO_SECTIONS: Gap = {
  source: 'sections',
  topicId: null,
  explanation: "The connected account may not read the course's sections.",
};

const NO_GROUPS: Gap = {
  source: 'groups',
  topicId: null,
  explanation:
    "The connected account may not read all of the course's groups, so work done in groups may be missing.",
};

const groupRow = z.object({
  id,
  name: text,
  group_category_id: optionalId,
  members_count: orElse(z.number(), null),
  /** Null when the key drops include parameters. */
  users: orElse(z.array(z.object({ id })), null),
});

export async function readRoster(sync: Sync, courseEndAt: Time | null): Promise<Roster> {
  const [enrolments, sections, groups] = await Promise.all([
    readEnrolments(sync),
    unlessRefused(sync.client.list({ route: 'sections', ids: [sync.courseId] }, sectionRow)),
    readGroups(sync),
  ]);
  sync.onEnrolments?.(enrolments);
  const { people, gaps } = peopleFrom(
    sync,
    withinDates(enrolments, sections ?? [], courseEndAt, sync.now),
  );
  if (!sections) gaps.push(NO_SECTIONS);
  if (!groups || groups.some(({ memberIds }) => !memberIds)) gaps.push(NO_GROUPS);
  const knownIds = new Set(people.map((person) => person.id));
  const known = (memberIds: Id[] | null): Id[] =>
    memberIds?.filter((each) => knownIds.has(each)) ?? [];
  return rosterOf({
    people,
    sections: sections?.map((section) => ({ id: section.id, name: section.name })) ?? [],
    groups: groups?.map((group) => ({ ...group, memberIds: known(group.memberIds) })) ?? [],
    gaps,
  });
}

export function rosterOf(parts: Omit<Roster, 'studentIds' | 'mark'>): Roster {
  const [people, groups] = [parts.people.toSorted(byId), parts.groups.toSorted(byId)];
  const students = people.filter(({ role }) => role === 'student');
  return {
    people,
    sections: parts.sections,
    groups,
    gaps: parts.gaps,
    studentIds: new Set(students.map((student) => student.id)),
    mark: markOf(
      students.filter(isEnrolled).map((student) => [student.id, student.sectionIds]),
      groups.map((group) => [group.id, group.memberIds]),
    ),
  };
}

export function lacksGroups({ gaps }: Roster): boolean {
  return gaps.some(({ source }) => source === 'groups');
}

async function readGroups(
  sync: Sync,
): Promise<(Omit<Group, 'memberIds'> & { memberIds: Id[] | null })[] | null> {
  const query = { include: ['users'] };
  const rows = await unlessRefused(
    sync.client.list({ route: 'groups', ids: [sync.courseId], query }, groupRow),
  );
  if (!rows) return null;
  return Promise.all(
    rows.map(async (row) => ({
      id: row.id,
      name: row.name,
      setId: row.group_category_id ?? '',
      // `users` stops at 1,000, and can hold people who only asked to join, or lack inactive ones.
      memberIds:
        row.users?.length === row.members_count
          ? row.users.map((user) => user.id).sort(compareIds)
          : await readMemberIds(sync, row.id),
    })),
  );
}

/** Serves differentiation tags too. Null when refused. */
export async function readMemberIds({ client }: Sync, groupId: Id): Promise<Id[] | null> {
  const query = { filter_states: ['accepted'] };
  const rows = await unlessRefused(
    client.list({ route: 'groupMemberships', ids: [groupId], query }, z.object({ user_id: id })),
  );
  return rows?.map((row) => row.user_id).sort(compareIds) ?? null;
}

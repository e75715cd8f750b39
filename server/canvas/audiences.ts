import { greatest, groups as groupBy, max, min, rollups } from 'd3-array';
import { isEnrolled } from '../course/people.ts';
import type { Grant, Id } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { assignedToAll, datesFor, isExplained, isInModule, readAssignTo } from './assign-to.ts';
import type { AssignTo, Dates, Member } from './assign-to.ts';
import type { CourseAccess } from './course-details.ts';
import { readReachedItemIds } from './modules.ts';
import type { Placement } from './modules.ts';
import type { Sync, Track } from './reading.ts';
import { lacksGroups, readMemberIds } from './roster.ts';
import type { Roster } from './roster.ts';
import type { ListedTopic, TopicRow } from './topic-list.ts';

/** To whom a topic is assigned, and when. A group discussion's copies share their root's. */
export interface Assigned {
  grants: Grant[];
  dueAt: Time | null;
  /** False when Canvas withheld something that the answer depends on. */
  resolved: boolean;
}

export interface Rules {
  access: CourseAccess;
  roster: Roster;
  /** Null when the modules may not be read. */
  placementsOf: ((topic: TopicRow) => Placement[]) | null;
}

interface Student extends Member {
  /** The module items behind prerequisites that they have reached. Null when Canvas will not tell. */
  reached: Set<Id> | null;
}

/** Asks Canvas about each topic, and works out every student's dates in it. */
export async function readAssigned(
  sync: Sync,
  rules: Rules,
  topics: ListedTopic[],
  track: Track,
): Promise<Map<Id, Assigned>> {
  const placementsIn = ({ row, groupId }: ListedTopic): Placement[] | null =>
    groupId === null ? (rules.placementsOf?.(row) ?? null) : [];
  const gated = topics
    .flatMap((topic) => placementsIn(topic) ?? [])
    .filter((each) => each.gate && each.published);
  const [trays, students] = await Promise.all([
    Promise.all(
      topics.map(async ({ row, groupId }) =>
        groupId === null ? track(readAssignTo(sync, row.id)) : assignedToAll(row),
      ),
    ),
    readStudents(sync, rules.roster, rules.access.published ? gated : []),
  ]);
  const unreadIds = await addGroups(sync, rules.roster, students, trays);

  return new Map(
    topics.map((topic, index) => {
      const [tray, placements] = [trays[index], placementsIn(topic)];
      const readable =
        tray &&
        placements &&
        isExplained(tray) &&
        !tray.overrides.some(({ group_id }) => group_id !== null && unreadIds.has(group_id));
      const assigned = readable
        ? resolve({ row: topic.row, tray, placements }, rules.access, students, sync.now)
        : { grants: [], dueAt: listedDueDate(topic.row), resolved: false };
      return [topic.row.id, assigned];
    }),
  );
}

function readStudents(sync: Sync, { people }: Roster, gated: Placement[]): Promise<Student[]> {
  const enrolled = people.filter((person) => person.role === 'student' && isEnrolled(person));
  return Promise.all(
    enrolled.map(async ({ id, sectionIds }) => ({
      id,
      sectionIds,
      groupIds: new Set<Id>(),
      reached: gated.length > 0 ? await readReachedItemIds(sync, id, gated) : new Set<Id>(),
    })),
  );
}

/**
 * Notes each student's groups among those that overrides name, and gives the ids of those that
 * cannot be read. A differentiation tag can tell of a disability, so it is not kept as a group.
 */
async function addGroups(
  sync: Sync,
  roster: Roster,
  students: Student[],
  trays: (AssignTo | null)[],
): Promise<Set<Id>> {
  const groupIds = new Set(
    trays.flatMap((tray) => tray?.overrides.flatMap((each) => each.group_id ?? []) ?? []),
  );
  const known = new Map(
    lacksGroups(roster) ? [] : roster.groups.map((group) => [group.id, group.memberIds]),
  );
  const byId = new Map(students.map((student) => [student.id, student]));
  const unreadIds = new Set<Id>();
  await Promise.all(
    [...groupIds].map(async (groupId) => {
      const memberIds = known.get(groupId) ?? (await readMemberIds(sync, groupId));
      if (!memberIds) unreadIds.add(groupId);
      for (const memberId of memberIds ?? []) byId.get(memberId)?.groupIds.add(groupId);
    }),
  );
  return unreadIds;
}

interface Question {
  row: TopicRow;
  tray: AssignTo;
  placements: Placement[];
}

const ANYONE: Student = { id: '', sectionIds: [], groupIds: new Set(), reached: new Set() };

function resolve(
  question: Question,
  access: CourseAccess,
  students: Student[],
  now: Time,
): Assigned {
  const { row, tray, placements } = question;
  const gated = placements.some(({ gate }) => gate);
  const alike = tray.overrides.length === 0 && !row.is_section_specific && !gated;
  const answers = (alike ? [ANYONE] : students).map((student) => {
    const dates = datesFor(tray, row, student, now);
    return { id: student.id, dates, window: dates && windowFor(question, access, student, dates) };
  });
  const dueDates = rollups(
    answers.flatMap(({ dates }) => dates ?? []),
    (same) => same.length,
    ({ dueAt }) => dueAt,
  );
  const commonest = greatest(
    dueDates,
    ([dueAt, count]) => count + (dueAt === tray.due_at ? 0.5 : 0),
  );
  const open =
    access.published && row.published
      ? answers.flatMap(({ id, window }) => (window ? { id, ...window } : []))
      : [];
  return {
    grants: groupBy(open, ({ opensAt, closesAt }) => `${String(opensAt)} ${String(closesAt)}`).map(
      ([, same]) => ({
        to: alike ? { kind: 'everyone' } : { kind: 'students', ids: same.map(({ id }) => id) },
        opensAt: same[0]?.opensAt ?? null,
        closesAt: same[0]?.closesAt ?? null,
      }),
    ),
    dueAt:
      (commonest ? commonest[0] : tray.due_at) ?? row.assignment?.lastCheckpointAt ?? row.todo_date,
    resolved: !gated || students.every(({ reached }) => reached !== null),
  };
}

/** The student's dates within those of the course and of the first module to open for them. */
function windowFor(
  { tray, placements }: Question,
  access: CourseAccess,
  student: Student,
  dates: Dates,
): Omit<Grant, 'to'> | null {
  const ways = placements.filter(
    ({ moduleId, itemId, published, gate }) =>
      published && isInModule(tray, moduleId, student) && (!gate || student.reached?.has(itemId)),
  );
  if (placements.length > 0 && ways.length === 0) return null;
  const moduleOpensAt = ways.some(({ unlockAt }) => unlockAt === null)
    ? null
    : min(ways, (way) => way.unlockAt);
  return {
    opensAt: max([dates.opensAt, moduleOpensAt, access.opensAt], (at) => at) ?? null,
    closesAt: min([dates.closesAt, access.closesAt], (at) => at) ?? null,
  };
}

function listedDueDate({ assignment, todo_date }: TopicRow): Time | null {
  return assignment?.due_at ?? assignment?.lastCheckpointAt ?? todo_date;
}

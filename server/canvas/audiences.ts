import { greatest, groups as groupBy, max, min, rollups } from 'd3-array';
import { isEnrolled } from '../course/people.ts';
import type { AudienceRule, Deadlines, Id, Person } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { assignedToAll, datesFor, isExplained, isInModule, readAssignTo } from './assign-to.ts';
import type { AssignTo, AssignedDates } from './assign-to.ts';
import type { CourseAccess } from './course-details.ts';
import { readMembers } from './members.ts';
import { readReachedItemIds } from './modules.ts';
import type { ModulePlacement } from './modules.ts';
import { deadlinesIn, lastCheckpointAt } from './overrides.ts';
import type { Assignee } from './overrides.ts';
import type { Sync, TrackProgress } from './reading.ts';
import type { Roster } from './roster.ts';
import type { ListedTopic, CanvasTopic } from './topic-list.ts';

/** To whom a topic is assigned, and when. A group discussion's copies share their root's. */
export interface Assigned {
  rules: AudienceRule[];
  dueAt: Time | null;
  checkpoints?: Deadlines;
  /** False when Canvas withheld something that the answer depends on. */
  resolved: boolean;
}

export interface AudienceContext {
  access: CourseAccess;
  roster: Roster;
  /** Null when the modules may not be read. */
  placementsOf: ((topic: CanvasTopic) => ModulePlacement[]) | null;
}

interface StudentProgress extends Assignee {
  /** The module items behind prerequisites that they have reached. Null when Canvas will not tell. */
  reached: Set<Id> | null;
}

/** Asks Canvas about each topic, and works out every student's dates in it. */
export async function readAssigned(
  sync: Sync,
  context: AudienceContext,
  topics: ListedTopic[],
  track: TrackProgress,
): Promise<Map<Id, Assigned>> {
  const placementsIn = ({ row, groupId }: ListedTopic): ModulePlacement[] | null =>
    groupId === null ? (context.placementsOf?.(row) ?? null) : [];
  const gated = topics
    .flatMap((topic) => placementsIn(topic) ?? [])
    .filter((each) => each.gate && each.published);
  const [trays, reachedById] = await Promise.all([
    Promise.all(
      topics.map(async ({ row, groupId }) =>
        groupId === null ? track(readAssignTo(sync, row.id)) : assignedToAll(row),
      ),
    ),
    readReached(sync, context.roster, context.access.published ? gated : []),
  ]);
  const overrides = trays.flatMap((tray) => tray?.overrides ?? []);
  const { byId, unreadIds } = await readMembers(sync, context.roster, overrides);
  const students = [...reachedById].flatMap(([id, reached]) => {
    const member = byId.get(id);
    return member ? { ...member, reached } : [];
  });

  return new Map(
    topics.map((topic, index) => {
      const [tray, placements] = [trays[index], placementsIn(topic)];
      const readable =
        tray &&
        placements &&
        isExplained(tray) &&
        !tray.overrides.some(({ group_id }) => group_id !== null && unreadIds.has(group_id));
      const assigned = readable
        ? resolve({ row: topic.row, tray, placements }, context.access, students, sync.now)
        : { rules: [], dueAt: listedDueDate(topic.row), resolved: false };
      const checkpoints = deadlinesIn((tray ?? topic.row.assignment)?.checkpoints ?? []);
      return [topic.row.id, { ...assigned, checkpoints }];
    }),
  );
}

/** What each enrolled student has reached among the gated items. */
async function readReached(
  sync: Sync,
  { people }: Roster,
  gated: ModulePlacement[],
): Promise<Map<Id, StudentProgress['reached']>> {
  const enrolled = people.filter((person) => person.role === 'student' && isEnrolled(person));
  const reachedBy = async ({ id }: Person): Promise<[Id, StudentProgress['reached']]> => [
    id,
    gated.length > 0 ? await readReachedItemIds(sync, id, gated) : new Set(),
  ];
  return new Map(await Promise.all(enrolled.map(reachedBy)));
}

interface Question {
  row: CanvasTopic;
  tray: AssignTo;
  placements: ModulePlacement[];
}

const ANYONE: StudentProgress = { id: '', sectionIds: [], groupIds: new Set(), reached: new Set() };

function resolve(
  question: Question,
  access: CourseAccess,
  students: StudentProgress[],
  now: Time,
): Assigned {
  const { row, tray, placements } = question;
  const gated = placements.some(({ gate }) => gate);
  const alike =
    [tray, ...tray.checkpoints].every(({ overrides }) => overrides.length === 0) &&
    !row.is_section_specific &&
    !gated;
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
    rules: groupBy(open, ({ opensAt, closesAt }) => `${String(opensAt)} ${String(closesAt)}`).map(
      ([, same]) => ({
        to: alike ? { kind: 'everyone' } : { kind: 'students', ids: same.map(({ id }) => id) },
        opensAt: same[0]?.opensAt ?? null,
        closesAt: same[0]?.closesAt ?? null,
      }),
    ),
    dueAt:
      (commonest ? commonest[0] : tray.due_at) ??
      lastCheckpointAt(tray.checkpoints) ??
      row.todo_date,
    resolved: !gated || students.every(({ reached }) => reached !== null),
  };
}

/** The student's dates within those of the course and of the first module to open for them. */
function windowFor(
  { tray, placements }: Question,
  access: CourseAccess,
  student: StudentProgress,
  dates: AssignedDates,
): Omit<AudienceRule, 'to'> | null {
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

function listedDueDate({ assignment, todo_date }: CanvasTopic): Time | null {
  return assignment?.due_at ?? lastCheckpointAt(assignment?.checkpoints ?? []) ?? todo_date;
}

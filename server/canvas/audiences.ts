import { greatest, groups as groupBy, max, min, rollups } from 'd3-array';
import { isEnrolledStudent } from '../course/people.ts';
import type {
  AudienceBasis,
  AudienceRule,
  Deadlines,
  Id,
  Person,
  Topic,
} from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { datesFor } from './assign-to.ts';
import type { AssignedDates } from './assign-to.ts';
import { basisOf, isGated, readTerms, waysIn } from './basis.ts';
import type { PlacementsOf, TopicTerms } from './basis.ts';
import type { CourseAccess } from './course-access.ts';
import { assigneesOf, groupIdsIn, readTags } from './members.ts';
import { readReachedItemIds } from './modules.ts';
import type { ModulePlacement } from './modules.ts';
import { deadlinesIn, lastCheckpointAt } from './overrides.ts';
import type { Assignee } from './overrides.ts';
import type { Sync, TrackProgress } from './reading.ts';
import { keyOfOpening } from './source.ts';
import type { Opening } from './source.ts';
import type { Roster } from './roster.ts';
import type { ListedTopic, CanvasTopic } from './topic-list.ts';

/** To whom a topic is assigned, and when. A group discussion's copies share their root's. */
export interface Assigned {
  rules: AudienceRule[];
  dueAt: Time | null;
  checkpoints?: Deadlines;
  /** Absent when it could not be read. The rest is then as last read. */
  basis?: AudienceBasis;
  /** False when Canvas withheld something that the answer depends on. */
  resolved: boolean;
}

export interface AudienceContext {
  access: CourseAccess;
  roster: Roster;
  placementsOf: PlacementsOf;
}

/** Which audiences a sync reads. Progress takes a request a student, so it is asked for sparingly. */
export interface AudiencePlan {
  rootIds: Set<Id>;
  /** Those among them for which everyone's progress is read, whatever their basis says. */
  afreshIds: Set<Id>;
  /** The students whose progress is read in any case. */
  advancingIds: Set<Id>;
}

interface StudentProgress extends Assignee {
  /** When they may take part in the course. */
  opening: Opening;
  /** The gated items that they have reached. Null when Canvas will not tell, and absent if not asked. */
  reached?: Set<Id> | null;
}

/** Asks Canvas about each planned topic, and works out every student's dates in it. */
export async function readAssigned(
  sync: Sync,
  { access, roster, placementsOf }: AudienceContext,
  listed: ListedTopic[],
  { plan, known }: { plan: AudiencePlan; known: Map<Id, Topic> },
  track: TrackProgress,
): Promise<Map<Id, Assigned>> {
  const topics = listed.filter(({ row }) => plan.rootIds.has(row.id));
  if (topics.length === 0) return new Map();
  const allTerms = await Promise.all(
    topics.map((each) => track(readTerms(sync, each, placementsOf))),
  );
  const overrides = allTerms.flatMap((terms) => terms?.tray.overrides ?? []);
  const tags = await readTags(sync, roster.groups, overrides);
  const readings = topics.map(({ row }, index) => {
    const terms = allTerms[index];
    const isSure = !groupIdsIn(terms?.tray.overrides ?? []).some((id) =>
      roster.unsure.groupIds.has(id),
    );
    const basis = terms && isSure ? basisOf(terms, tags, access.published, sync.now) : null;
    return { row, before: known.get(row.id), read: terms && basis && { ...terms, basis } };
  });

  const gated = readings.filter(({ read }) => access.published && read?.basis.byProgress);
  const asksAll = gated.some(
    ({ row, read, before }) =>
      plan.afreshIds.has(row.id) || read?.basis.mark !== before?.audience.basis?.mark,
  );
  const enrolled = roster.people.filter(
    (each) => isEnrolledStudent(each) && !roster.unsure.personIds.has(each.id),
  );
  const reachedById = await readReached(
    sync,
    enrolled.filter(({ id }) => asksAll || plan.advancingIds.has(id)),
    gated.flatMap(({ read }) => read?.placements.filter(isGated) ?? []),
  );
  const students = Array.from(assigneesOf(enrolled, roster.groups, tags), ([id, member]) => ({
    ...member,
    opening: roster.openings.get(id) ?? access,
    reached: reachedById.get(id),
  }));
  const everyone = standIn(students, access);

  return new Map(
    readings.map(({ row, before, read }) => [
      row.id,
      read
        ? resolve(read, isAlike(read) && everyone ? [everyone] : students, {
            isOpen: access.published && row.published,
            before,
            now: sync.now,
          })
        : asLastRead(row, before),
    ]),
  );
}

async function readReached(
  sync: Sync,
  students: Person[],
  gated: ModulePlacement[],
): Promise<Map<Id, Set<Id> | null>> {
  const reachedBy = async ({ id }: Person): Promise<[Id, Set<Id> | null]> => [
    id,
    await readReachedItemIds(sync, id, gated),
  ];
  return new Map(gated.length > 0 ? await Promise.all(students.map(reachedBy)) : []);
}

const EVERYONE = '';

/** One student who stands for all, unless some may take part at other times than the rest. */
function standIn(students: StudentProgress[], access: CourseAccess): StudentProgress | null {
  const opening = students[0]?.opening ?? access;
  const isSame = ({ opening: own }: StudentProgress): boolean =>
    own.opensAt === opening.opensAt && own.closesAt === opening.closesAt;
  return students.every(isSame)
    ? { id: EVERYONE, sectionIds: [], groupIds: new Set(), opening }
    : null;
}

type ReadTerms = TopicTerms & { basis: AudienceBasis };

function isAlike({ tray, basis }: ReadTerms): boolean {
  const hasOverrides = [tray, ...tray.checkpoints].some(({ overrides }) => overrides.length > 0);
  return !hasOverrides && !basis.bySection && !basis.byProgress;
}

function resolve(
  terms: ReadTerms,
  students: StudentProgress[],
  { isOpen, before, now }: { isOpen: boolean; before: Topic | undefined; now: Time },
): Assigned {
  const { row, tray, placements, basis } = terms;
  const moduleIds = placements.map(({ moduleId }) => moduleId);
  const lastOpenings = openingsIn(basis.byProgress ? before : undefined);
  const answers = students.map((student) => {
    const { id, reached } = student;
    const dates = datesFor(tray, row, moduleIds, student, now);
    const isAsked = !basis.byProgress || reached !== undefined;
    return {
      id,
      dates,
      opening: dates && (isAsked ? openingFor(terms, student, dates) : lastOpenings.get(id)),
    };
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
  const open = answers.flatMap(({ id, opening }) => (isOpen && opening ? { id, ...opening } : []));
  return {
    rules: groupBy(open, keyOfOpening).map(([, same]) => ({
      to:
        same[0]?.id === EVERYONE
          ? { kind: 'everyone' }
          : { kind: 'students', ids: same.map(({ id }) => id) },
      opensAt: same[0]?.opensAt ?? null,
      closesAt: same[0]?.closesAt ?? null,
    })),
    dueAt:
      (commonest ? commonest[0] : tray.due_at) ??
      lastCheckpointAt(tray.checkpoints) ??
      row.todo_date,
    checkpoints: deadlinesIn(tray.checkpoints),
    basis,
    resolved: !basis.byProgress || students.every(({ reached }) => reached !== null),
  };
}

/** The students whom the topic's rules name, with their dates. */
export function openingsIn(topic: Topic | undefined): Map<Id, Opening> {
  return new Map(
    topic?.audience.rules.flatMap(({ to, opensAt, closesAt }) =>
      to.kind === 'students' ? to.ids.map((id) => [id, { opensAt, closesAt }] as const) : [],
    ),
  );
}

/** The student's dates within their time in the course, and from the first module to open for them. */
function openingFor(
  terms: TopicTerms,
  student: StudentProgress,
  dates: AssignedDates,
): Opening | null {
  const ways = waysIn(terms, student, student.reached ?? null);
  if (terms.placements.length > 0 && ways.length === 0) return null;
  const moduleOpensAt = ways.some(({ unlockAt }) => unlockAt === null)
    ? null
    : min(ways, (way) => way.unlockAt);
  return {
    opensAt: max([dates.opensAt, moduleOpensAt, student.opening.opensAt], (at) => at) ?? null,
    closesAt: min([dates.closesAt, student.opening.closesAt], (at) => at) ?? null,
  };
}

/** The old rules still say who owed the topic. With no basis, it is offered to nobody. */
function asLastRead({ assignment, todo_date }: CanvasTopic, before: Topic | undefined): Assigned {
  const checkpoints = assignment?.checkpoints ?? [];
  return {
    rules: before?.audience.rules ?? [],
    dueAt: before?.dueAt ?? assignment?.due_at ?? lastCheckpointAt(checkpoints) ?? todo_date,
    checkpoints: before?.checkpoints ?? deadlinesIn(checkpoints),
    resolved: false,
  };
}

import { range } from 'd3-array';
import type { Id } from '../../course/record.ts';
import { DAY, WEEK } from '../../course/time.ts';
import { addGroupSet, addSection, enrol } from '../world/roster.ts';
import type { SimEnrolment, GroupSet, SimRole, SimCourse } from '../world/types.ts';
import { addUser } from '../world/world.ts';
import type { Cast, Stage, SampleStudent } from './stage.ts';
import phrases from './text/phrases.json' with { type: 'json' };
import { inTurn, nameOf } from './wording.ts';

type Setting = Pick<Stage, 'course' | 'options' | 'chance' | 'weekStart'>;

const FRIENDS = 4;
/** Friends are drawn from this far along the roster, which keeps many in one study group. */
const FRIEND_REACH = 12;

export function addCast(course: SimCourse, createdAt: number): Cast {
  const add = (name: string, role: SimRole, details: Partial<SimEnrolment> = {}): Id =>
    enrol(course, addUser(course.world, name).id, role, { createdAt, ...details }).userId;
  return {
    teacher: add('Miriam Achterberg', 'teacher'),
    ta: add('Daniel Osei', 'ta'),
    limitedTa: add('Lucía Ferreira', 'ta', { sectionLimited: true }),
    designer: add('Sam Whitlock', 'designer'),
    observer: add('Ruth Castellano', 'observer'),
    admin: addUser(course.world, 'Alex Marchetti', { admin: 'root' }).id,
    testStudent: add('Test Student', 'test-student'),
  };
}

export function createStudents({ course, options, chance, weekStart }: Setting): SampleStudent[] {
  const firstName = Math.floor(chance.between(0, 5000));
  const students = chance.shuffled(range(options.students)).map((index): SampleStudent => {
    const { id, name } = addUser(course.world, nameOf(firstName + index));
    return {
      id,
      name,
      place: chance.pick(phrases.places),
      interest: Math.floor(chance.between(0, 4)),
      lapse: chance.between(0.01, 0.08),
      pace: chance.between(0.5, 3.5),
      appeal: chance.between(0.7, 1.5),
      friends: [],
      habit: null,
      partner: null,
      joinsAt: weekStart(0) - WEEK + Math.floor(chance.between(0, 5)) * DAY,
      stopsAt: Infinity,
      leavesGroupAt: Infinity,
      dropsAt: Infinity,
    };
  });
  students.forEach((student, index) => {
    const offset = (): number => Math.floor(chance.between(-FRIEND_REACH, FRIEND_REACH));
    student.friends = range(FRIENDS).map(() =>
      inTurn(students, index + FRIEND_REACH * students.length + offset()),
    );
  });
  return students;
}

/** Cuts the roster into runs of nearly equal length. */
function split<T>(items: T[], parts: number): T[][] {
  const edge = (part: number): number => Math.round((part * items.length) / parts);
  return range(parts).map((part) => items.slice(edge(part), edge(part + 1)));
}

export function addStudyGroups(
  { course, options }: Setting,
  students: SampleStudent[],
): GroupSet | null {
  if (options.groupSize === 0) return null;
  const ids = students.map(({ id }) => id);
  const groups = split(ids, Math.max(Math.round(ids.length / options.groupSize), 1));
  const members = groups.map((memberIds, index) => [`Studio ${index + 1}`, memberIds] as const);
  return addGroupSet(course, 'Studios', Object.fromEntries(members));
}

export function enrolStudents({ course, options, students }: Stage): void {
  for (const index of range(1, options.sections)) addSection(course, `Section ${index + 1}`);
  split(students, options.sections).forEach((members, index) => {
    const sectionId = inTurn(course.sections, index).id;
    for (const { id, joinsAt } of members) {
      enrol(course, id, 'student', { sectionId, createdAt: joinsAt });
    }
  });
}

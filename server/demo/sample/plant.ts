import { range } from 'd3-array';
import type { Time } from '../../course/time.ts';
import type { Habit, Planted } from './options.ts';
import { timeOnDay } from './stage.ts';
import type { Stage, SampleStudent } from './stage.ts';
import { inTurn } from './wording.ts';

/** Gives some students a habit or a history, each at most one, and says who got what. */
export function plant(stage: Stage): Planted[] {
  const { chance, options, students } = stage;
  const planted = options.silentGroup ? silenceGroup(stage) : [];
  const taken = new Set(planted.map(({ studentId }) => studentId));
  const free = new Set(chance.shuffled(students).filter(({ id }) => !taken.has(id)));
  const plantShare = (
    share: number,
    give: (student: SampleStudent, index: number) => Planted,
  ): void => {
    for (const index of range(Math.round(share * students.length))) {
      const [student] = free;
      if (!student) return;
      free.delete(student);
      planted.push(give(student, index));
    }
  };

  plantShare(options.plantedShare, (student, index) =>
    giveHabit(stage, student, inTurn(options.habits, index), free),
  );
  plantShare(options.turnover, (student) => {
    student.joinsAt = Math.min(timeOnDay(stage, middleWeek(stage), 0), stage.now);
    return { kind: 'late-joiner', studentId: student.id, from: student.joinsAt };
  });
  plantShare(options.turnover, (student) => {
    student.dropsAt = Math.min(timeOnDay(stage, middleWeek(stage), 5), stage.now);
    return { kind: 'dropped', studentId: student.id, from: student.dropsAt };
  });
  return planted;
}

/** The start of a week with a history before it and, in a long enough course, two whole after. */
function middleWeek({ chance, options: { weeks }, weekStart }: Stage): Time {
  const last = Math.max(weeks - 3, Math.floor(weeks / 2));
  return weekStart(Math.floor(chance.between(Math.min(3, last), last + 1)));
}

function giveHabit(
  stage: Stage,
  student: SampleStudent,
  habit: Habit,
  free: Set<SampleStudent>,
): Planted {
  const planted = { kind: habit, studentId: student.id, from: stage.weekStart(0) };
  student.habit = habit;
  student.lapse = 0;
  if (habit === 'absent') student.stopsAt = -Infinity;
  if (habit === 'fading') student.stopsAt = planted.from = middleWeek(stage);
  if (habit !== 'dependent') return planted;

  const group = stage.studyGroups?.groups.find(({ memberIds }) => memberIds.has(student.id));
  const partner = [...free].find(({ id }) => group?.memberIds.has(id) ?? true);
  if (!partner) return planted;
  free.delete(partner);
  Object.assign(student, { partner, friends: [partner] });
  partner.partner = student;
  partner.friends.push(student);
  return { ...planted, partnerId: partner.id };
}

function silenceGroup({ chance, options, students, studyGroups, weekStart }: Stage): Planted[] {
  if (!studyGroups) return [];
  const { id: groupId, memberIds } = chance.pick(studyGroups.groups);
  const from = weekStart(Math.floor(options.weeks / 2));
  return students
    .filter(({ id }) => memberIds.has(id))
    .map((student) => {
      student.leavesGroupAt = from;
      return { kind: 'silent-group', studentId: student.id, from, groupId };
    });
}

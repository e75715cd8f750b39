import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { WEEK } from '../../course/time.ts';
import { risksOf } from './risk.ts';
import type { RiskModel } from './risk.ts';
import { timelinesOf } from './timelines.ts';
import type { Attention, ClassAttention, Flag, StudentAttention } from './types.ts';

export function raiseFlags(course: Course, model: RiskModel): Attention {
  const risks = risksOf(course, model);
  const since = course.asOf - 2 * WEEK;
  const students = new Map<Id, StudentAttention>();
  for (const { id, enrolments } of studentsOf(course)) {
    const last = timelinesOf(course).get(id)!.wrote.at(-1);
    const flags: Flag[] = [];
    if (enrolments.at(-1)!.from < since && !course.unflaggedIds.includes(id)) {
      if (last === undefined) flags.push({ kind: 'never-posted', reason: 'Has not posted yet' });
      else if (last < since) flags.push({ kind: 'fading', reason: 'Has not posted for two weeks' });
    }
    students.set(id, { risk: risks.get(id)!, flags });
  }
  const order = [...students]
    .filter(([, { flags }]) => flags.length > 0)
    .sort(([, a], [, b]) => a.risk - b.risk)
    .map(([id]) => id);
  return { students, overall: { order, silentGroups: [], quiet: null, judgedUntil: course.asOf } };
}

/** The head of the order, short enough to act on. */
export function shortList(
  { order }: Pick<ClassAttention, 'order'>,
  { listLength }: CourseSettings,
): Id[] {
  return order.slice(0, listLength);
}

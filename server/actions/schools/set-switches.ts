import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import { listCourses } from '../../store/courses.ts';
import { updateSchool } from '../../store/schools.ts';
import type { School, Switches } from '../../store/schools.ts';
import { abandonJobs, requestWork } from '../../store/work.ts';
import { markOfSwitches, noteScopes } from './follow-switches.ts';

export const SWITCH_NAMES = [
  'grades',
  'submissions',
  'messaging',
  'optOutStopsFlags',
] as const satisfies (keyof Switches)[];

/** Saves the switches, and has every course redone under them, which drops what is now off. */
export async function setSwitches(
  school: School,
  switches: Switches,
  actorId: Id | null,
): Promise<void> {
  const changed = SWITCH_NAMES.filter((name) => switches[name] !== school.switches[name]);
  if (changed.length === 0) return;
  await updateSchool(school.id, { switches });
  const detail = changed.map((name) => `${name} ${switches[name] ? 'on' : 'off'}`).join(', ');
  await audit({ schoolId: school.id, actorId, action: 'switches', detail });
  const rescores = markOfSwitches(switches) !== markOfSwitches(school.switches);
  for (const stored of await listCourses(school.id)) {
    await noteScopes({ ...school, switches }, stored);
    if (rescores) await requestWork(stored.key, 'rescore', { urgent: true });
  }
  // A running job reads and sends under the old switches.
  await abandonJobs({ schoolId: school.id });
}

import { markScopesLacking, saveSwitchesSeen } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School, Switches } from '../../store/schools.ts';
import { isUrgent, requestWork } from '../../store/work.ts';
import { scopesToRenew } from '../connection/connect.ts';

/** Differs wherever a course would keep or find something else. */
export function markOfSwitches({ grades, submissions, optOutStopsFlags }: Switches): string {
  return [grades, submissions, optOutStopsFlags].map(Number).join('');
}

/** A token keeps the scopes that it was given, so a switch turned on later needs a new consent. */
export async function noteScopes(school: School, stored: StoredCourse): Promise<void> {
  const { schoolId, connection } = stored;
  const lacks = (await scopesToRenew(school, stored)).length > 0;
  if (connection && lacks !== (connection.lacksScopes ?? false))
    await markScopesLacking({ schoolId, userId: connection.userId }, lacks);
}

/**
 * Has a course's job catch up with switches that nobody told it of, as when the process that saved
 * them died. True if it has asked for a rescore, which the run that is under way does not hold.
 */
export async function followSwitches(school: School, held: StoredCourse): Promise<boolean> {
  await noteScopes(school, held);
  const mark = markOfSwitches(school.switches);
  if (held.switchesSeen === mark) return false;
  const isMissed = held.switchesSeen !== undefined && !isUrgent(held);
  if (isMissed) await requestWork(held.key, 'rescore', { urgent: true });
  await saveSwitchesSeen(held.key, mark);
  return isMissed;
}

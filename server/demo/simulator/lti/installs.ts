import type { Id } from '../../../course/record.ts';
import { required } from '../../world/world.ts';
import { SimRefusal } from '../rest/refusal.ts';
import { opaqueId } from '../school.ts';
import type { SimSchool } from '../school.ts';

/** Installs the LTI key in one course, or in the root account. */
export function installByClientId(school: SimSchool, courseId?: Id): void {
  const { installs } = required(school.tool, 'LTI key');
  if (school.behaviour.installFlow === 'locked-apps') {
    throw new SimRefusal(403, { errors: [{ message: 'This app is locked by an administrator.' }] });
  }
  if (courseId) installs.courseIds.add(courseId);
  else if (installs.account === 'none') installs.account = 'available';
  else installs.hasSecondCopy = true;
}

/**
 * The deployment that launches in a course, or in the account given null: the nearest that is
 * available. Its id ends with the LTI id of the place where it is installed.
 */
export function deploymentIn({ tool, ltiKey }: SimSchool, courseId: Id | null): string | null {
  if (!tool) return null;
  const { account, exceptionIds, courseIds, hasSecondCopy } = tool.installs;
  if (courseId && courseIds.has(courseId)) return `9${courseId}:${opaqueId('course', courseId)}`;
  const isExcepted = courseId !== null && exceptionIds.has(courseId);
  if (account === (isExcepted ? 'unavailable' : 'available')) return ltiKey.deploymentId;
  return hasSecondCopy ? `2:${opaqueId('account')}` : null;
}

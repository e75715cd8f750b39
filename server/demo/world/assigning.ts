import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';
import { activeEnrolments, groupsOf } from './roster.ts';
import type { Assigning, SimDates, SimOverride, SimCourse, OverrideTarget } from './types.ts';
import { newId } from './world.ts';

const NO_DATES: SimDates = { dueAt: null, unlockAt: null, lockAt: null };

export function assignedToEveryone(dates: Partial<SimDates> = {}): Assigning {
  return { ...NO_DATES, onlyVisibleToOverrides: false, overrides: [], ...dates };
}

export function override(
  course: SimCourse,
  target: OverrideTarget,
  details: Partial<SimOverride> = {},
): SimOverride {
  return { id: newId(course.world), target, unassign: false, ...NO_DATES, ...details };
}

export function isTargeted(course: SimCourse, target: OverrideTarget, userId: Id): boolean {
  switch (target.kind) {
    case 'students':
      return target.ids.includes(userId);
    case 'section':
      return activeEnrolments(course, userId).some(({ sectionId }) => sectionId === target.id);
    case 'group':
      return groupsOf(course).some(
        ({ id, memberIds }) => id === target.id && memberIds.has(userId),
      );
    case 'course':
      return true;
    case 'mastery-path':
      return false;
  }
}

const PRECEDENCE: OverrideTarget['kind'][][] = [['students'], ['section', 'group'], ['course']];

/**
 * The student's own dates, or null if the item is not assigned to them. An override that names
 * them beats those of their sections and groups, of which the most lenient dates hold.
 */
export function datesFor(course: SimCourse, assigning: Assigning, userId: Id): SimDates | null {
  const theirs = assigning.overrides.filter(({ target }) => isTargeted(course, target, userId));
  const deciding = PRECEDENCE.map((kinds) =>
    theirs.filter(({ target }) => kinds.includes(target.kind)),
  ).find((overrides) => overrides.length > 0);
  if (!deciding) return assigning.onlyVisibleToOverrides ? null : assigning;
  if (deciding.some(({ unassign }) => unassign)) return null;

  const lenient = (key: keyof SimDates, pick: typeof Math.max, among = deciding): Time | null => {
    const times = among.map((dates) => dates[key]).filter((time) => time !== undefined);
    if (times.length === 0) return assigning[key];
    return times.every((time) => time !== null) ? pick(...times) : null;
  };
  // An override that has locked no longer lends its unlock date.
  const unexpired = deciding.filter(
    ({ lockAt }) => course.world.clock.now() < (lockAt ?? Infinity),
  );
  return {
    dueAt: lenient('dueAt', Math.max),
    unlockAt: lenient('unlockAt', Math.min, unexpired),
    lockAt: lenient('lockAt', Math.max),
  };
}

import type { Id } from '../../course/record.ts';
import { datesFor, isTargeted } from './assigning.ts';
import { activeEnrolments, STAFF_ROLES } from './roster.ts';
import type {
  SimDates,
  SimModule,
  Permission,
  SimAssignment,
  SimCourse,
  SimTopic,
} from './types.ts';

export function isStaff(course: SimCourse, userId: Id): boolean {
  return (
    !!course.world.users.get(userId)?.admin ||
    activeEnrolments(course, userId).some(({ role }) => STAFF_ROLES.includes(role))
  );
}

export function isMember(course: SimCourse, userId: Id): boolean {
  return (
    isStaff(course, userId) || (course.published && activeEnrolments(course, userId).length > 0)
  );
}

export function hasPermission(course: SimCourse, userId: Id, permission: Permission): boolean {
  if (course.world.users.get(userId)?.admin) return true;
  return activeEnrolments(course, userId).some(({ role, denied }) => {
    if (denied.includes(permission)) return false;
    if (permission === 'send_messages') return true;
    if (role === 'designer') return !['view_all_grades', 'read_reports'].includes(permission);
    return STAFF_ROLES.includes(role);
  });
}

/** Null for someone who sees every section. */
export function limitedSectionIds(course: SimCourse, userId: Id): Id[] | null {
  const rows = activeEnrolments(course, userId);
  const limited = rows.length > 0 && rows.every(({ sectionLimited }) => sectionLimited);
  return limited ? rows.map(({ sectionId }) => sectionId) : null;
}

export function modulesHolding(topic: SimTopic): SimModule[] {
  const { id } = topic.root ?? topic;
  return topic.course.modules.filter(({ topicIds }) => topicIds.includes(id));
}

export function isModuleAssigned(course: SimCourse, { overrides }: SimModule, userId: Id): boolean {
  return (
    overrides.length === 0 || overrides.some(({ target }) => isTargeted(course, target, userId))
  );
}

export function isModuleOpen(course: SimCourse, module: SimModule, userId: Id): boolean {
  const unmet = course.modules.some(
    ({ id, completedByIds }) =>
      module.prerequisiteIds.includes(id) && !completedByIds.includes(userId),
  );
  return (
    module.published &&
    (module.unlockAt ?? -Infinity) <= course.world.clock.now() &&
    !unmet &&
    isModuleAssigned(course, module, userId)
  );
}

/**
 * The student's dates, or null if the topic is not for them. Where a topic and its module both
 * name an audience, the simulator takes the strict reading: the student must be in both.
 */
export function topicDatesFor(topic: SimTopic, userId: Id): SimDates | null {
  const { course, sectionIds, group } = topic;
  const modules = modulesHolding(topic);
  const inAudience =
    topic.published &&
    (group?.memberIds.has(userId) ?? true) &&
    (sectionIds?.some((id) => isTargeted(course, { kind: 'section', id }, userId)) ?? true) &&
    (modules.length === 0 || modules.some((module) => isModuleAssigned(course, module, userId)));
  return inAudience ? datesFor(course, topic.assigning, userId) : null;
}

/** Whether the user may open the topic and read its prompt now. */
export function mayOpen(topic: SimTopic, userId: Id): boolean {
  const { course } = topic;
  if (isStaff(course, userId)) return true;
  const dates = isMember(course, userId) ? topicDatesFor(topic, userId) : null;
  return (
    dates !== null &&
    (dates.unlockAt ?? -Infinity) <= course.world.clock.now() &&
    isReached(topic, userId)
  );
}

function hasEntryIn({ entries }: SimTopic, userId: Id): boolean {
  return [...entries.values()].some(({ authorId, deleted }) => authorId === userId && !deleted);
}

/** For a module's requirement, a post in the student's group counts for the root. */
export function hasContributed(topic: SimTopic, userId: Id): boolean {
  return [topic, ...topic.children].some((each) => hasEntryIn(each, userId));
}

/** Whether the student has got as far as the topic in the modules, if it is in any. */
export function isReached(topic: SimTopic, userId: Id): boolean {
  const { course } = topic;
  const isNext = ({ topicIds }: SimModule): boolean =>
    topicIds
      .slice(0, topicIds.indexOf((topic.root ?? topic).id))
      .flatMap((id) => course.topics.get(id) ?? [])
      .every((earlier) => !topicDatesFor(earlier, userId) || hasContributed(earlier, userId));
  const modules = modulesHolding(topic);
  return (
    modules.length === 0 ||
    modules.some((each) => isModuleOpen(course, each, userId) && (!each.sequential || isNext(each)))
  );
}

/** Whether post-first still hides the entries from the user. */
export function mustPostFirst(topic: SimTopic, userId: Id): boolean {
  return topic.postFirst && !isStaff(topic.course, userId) && !hasEntryIn(topic, userId);
}

/** Whether the user may read the topic's entries now. */
export function mayRead(topic: SimTopic, userId: Id): boolean {
  return mayOpen(topic, userId) && !mustPostFirst(topic, userId);
}

/** Whether the user may add a top-level entry now. */
export function mayPost(topic: SimTopic, userId: Id): boolean {
  const { course } = topic;
  if (isStaff(course, userId)) return true;
  return (
    mayOpen(topic, userId) &&
    activeEnrolments(course, userId).some(({ role }) => role !== 'observer') &&
    !topic.locked &&
    !topic.root?.locked &&
    course.world.clock.now() < (topicDatesFor(topic, userId)?.lockAt ?? Infinity)
  );
}

/** Whether the user may read the entries and answer one now. */
export function mayReply(topic: SimTopic, userId: Id): boolean {
  return mayRead(topic, userId) && mayPost(topic, userId);
}

/** The student's dates, or null if they do not owe the assignment. */
export function assignmentDatesFor(assignment: SimAssignment, userId: Id): SimDates | null {
  return assignment.published ? datesFor(assignment.course, assignment.assigning, userId) : null;
}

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

function hasOpened({ world }: SimCourse, { published, unlockAt }: SimModule): boolean {
  return published && (unlockAt ?? -Infinity) <= world.clock.now();
}

export function isModuleOpen(course: SimCourse, module: SimModule, userId: Id): boolean {
  const unmet = course.modules.some(
    ({ id, completedByIds }) =>
      module.prerequisiteIds.includes(id) && !completedByIds.includes(userId),
  );
  return hasOpened(course, module) && !unmet && isModuleAssigned(course, module, userId);
}

/**
 * The student's dates, or null if the topic is not for them. A topic is for those whom its own
 * overrides name, together with those whom its modules' overrides name.
 */
export function topicDatesFor(topic: SimTopic, userId: Id): SimDates | null {
  const { course, sectionIds, group, assigning } = topic;
  const inAudience =
    topic.published &&
    (group?.memberIds.has(userId) ?? true) &&
    (sectionIds?.some((id) => isTargeted(course, { kind: 'section', id }, userId)) ?? true);
  if (!inAudience) return null;
  const names = ({ overrides }: Pick<SimModule, 'overrides'>): boolean =>
    overrides.some(({ target }) => isTargeted(course, target, userId));
  if (names(assigning)) return datesFor(course, assigning, userId);
  const modules = modulesHolding(topic);
  const isForAll =
    !assigning.onlyVisibleToOverrides &&
    (modules.length === 0 || modules.some(({ overrides }) => overrides.length === 0));
  return isForAll || modules.some(names) ? assigning : null;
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

/**
 * Whether the student has got as far as the topic in the modules, if it is in any. Canvas's source
 * leaves open how one makes progress in a module that is not theirs, so here they make none.
 */
export function isReached(topic: SimTopic, userId: Id): boolean {
  const { course } = topic;
  const stepsBefore = ({ topicIds, sequential }: SimModule): SimTopic[] =>
    topicIds
      .slice(0, sequential ? topicIds.indexOf((topic.root ?? topic).id) : 0)
      .flatMap((id) => course.topics.get(id) ?? []);
  const isDone = (step: SimTopic): boolean =>
    !topicDatesFor(step, userId) || hasContributed(step, userId);
  const isFree = (module: SimModule): boolean =>
    hasOpened(course, module) && module.prerequisiteIds.length + stepsBefore(module).length === 0;
  const modules = modulesHolding(topic);
  if (!modules.some((each) => isModuleAssigned(course, each, userId)))
    return modules.length === 0 || modules.some(isFree);
  return modules.some(
    (each) => isModuleOpen(course, each, userId) && stepsBefore(each).every(isDone),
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

/** Whether the user may read the entries and add to them now. */
export function mayReply(topic: SimTopic, userId: Id): boolean {
  return mayRead(topic, userId) && mayPost(topic, userId);
}

/** Whether Canvas draws a Reply button on the topic's entries. */
export function isThreaded({ threaded, assignment, entries }: SimTopic): boolean {
  return (
    threaded ||
    !!assignment?.checkpoints ||
    [...entries.values()].some(({ parentId, deleted }) => parentId !== null && !deleted)
  );
}

/** The student's dates, or null if they do not owe the assignment. */
export function assignmentDatesFor(assignment: SimAssignment, userId: Id): SimDates | null {
  const { course, assigning, published } = assignment;
  if (!published) return null;
  const topic = course.modules
    .flatMap(({ overrides, topicIds }) => (overrides.length > 0 ? topicIds : []))
    .map((id) => course.topics.get(id))
    .find((each) => each?.assignment === assignment);
  return topic ? topicDatesFor(topic, userId) : datesFor(course, assigning, userId);
}

import { modulesHolding } from '../../world/access.ts';
import type {
  SimDates,
  SimOverride,
  SimAssignment,
  SimCourse,
  SimTopic,
  OverrideTarget,
} from '../../world/types.ts';
import { iso } from './json.ts';

export function datesJson({ dueAt, unlockAt, lockAt }: Partial<SimDates>): object {
  const stated = (at?: number | null): unknown => (at === undefined ? undefined : iso(at));
  return { due_at: stated(dueAt), unlock_at: stated(unlockAt), lock_at: stated(lockAt) };
}

function targetJson(course: SimCourse, target: OverrideTarget): object {
  switch (target.kind) {
    case 'students':
      return { title: `${target.ids.length} students`, student_ids: target.ids };
    case 'section': {
      const title = course.sections.find(({ id }) => id === target.id)?.name;
      return { title, course_section_id: target.id };
    }
    case 'group': {
      const set = course.groupSets.find(({ groups }) => groups.some(({ id }) => id === target.id));
      const title = set?.groups.find(({ id }) => id === target.id)?.name;
      return { title, group_id: target.id, non_collaborative: set?.tags ?? false };
    }
    case 'course':
      return { title: 'Everyone else', course_id: course.id };
    case 'mastery-path':
      return { title: 'Mastery Paths', noop_id: '1' };
  }
}

function overrideJson(course: SimCourse, { id, target, unassign }: SimOverride): object {
  return { id, ...targetJson(course, target), unassign_item: unassign };
}

export function ownOverridesJson(topic: SimTopic): object[] {
  const { assignment, assigning } = topic;
  const owner = assignment ? { assignment_id: assignment.id } : { discussion_topic_id: topic.id };
  return assigning.overrides.map((each) => ({
    ...overrideJson(topic.course, each),
    ...owner,
    ...datesJson(each),
  }));
}

const SET_TYPES: Record<OverrideTarget['kind'], string> = {
  students: 'ADHOC',
  section: 'CourseSection',
  group: 'Group',
  course: 'Course',
  'mastery-path': 'Noop',
};

/** The topic list gives an ungraded topic's overrides as database rows, which name no student. */
export function rawOverridesJson({ id: topicId, assigning }: SimTopic): object[] {
  return assigning.overrides.map(({ id, target, unassign, unlockAt, lockAt }) => ({
    assignment_override: {
      id,
      discussion_topic_id: topicId,
      set_type: SET_TYPES[target.kind],
      set_id: 'id' in target ? target.id : null,
      unassign_item: unassign,
      unlock_at: iso(unlockAt),
      unlock_at_overridden: unlockAt !== undefined,
      lock_at: iso(lockAt),
      lock_at_overridden: lockAt !== undefined,
      workflow_state: 'active',
    },
  }));
}

/** The topic's own, its modules', and its sections in the shape of overrides. */
export function allOverridesJson(topic: SimTopic): object[] {
  const ofModules = modulesHolding(topic).flatMap(({ id, name, overrides }) =>
    overrides.map((each) => ({
      ...overrideJson(topic.course, each),
      context_module_id: id,
      context_module_name: name,
    })),
  );
  const ofSections = (topic.sectionIds ?? []).map((id) => ({
    discussion_topic_id: topic.id,
    course_section_id: id,
  }));
  return [...ownOverridesJson(topic), ...ofModules, ...ofSections];
}

export function isVisibleToEveryone(topic: SimTopic): boolean {
  const modules = modulesHolding(topic);
  return (
    topic.assigning.overrides.some(({ target }) => target.kind === 'course') ||
    (topic.sectionIds === null &&
      !topic.assigning.onlyVisibleToOverrides &&
      (modules.length === 0 || modules.some(({ overrides }) => overrides.length === 0)))
  );
}

export function checkpointsJson({ course, checkpoints = [] }: SimAssignment): object[] {
  return checkpoints.map((checkpoint, index) => ({
    tag: index === 0 ? 'reply_to_topic' : 'reply_to_entry',
    ...datesJson(checkpoint),
    only_visible_to_overrides: checkpoint.onlyVisibleToOverrides,
    overrides: checkpoint.overrides.map((each) => ({
      ...overrideJson(course, each),
      ...datesJson(each),
    })),
  }));
}

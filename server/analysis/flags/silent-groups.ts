import type { Course } from '../../course/course.ts';
import { isEnrolledStudent, peopleById } from '../../course/people.ts';
import type { Group, Topic } from '../../course/record.ts';
import { cyclesOf } from '../../course/turnout.ts';
import { isSilentGroupTopic, owes } from './owed.ts';
import { promptsByCycle } from './prompts.ts';
import { LONGEST_IDLE_GROUP_CYCLES } from './thresholds.ts';
import type { ClassAttention } from './types.ts';

/** The groups in which nobody posted in the latest discussion that they owed. */
export function silentGroups(course: Course): ClassAttention['silentGroups'] {
  return course.groups.flatMap((group) => {
    const owed = topicsOwedBy(course, group);
    if (!owed.slice(-LONGEST_IDLE_GROUP_CYCLES).some((topics) => topics.length > 0)) return [];
    const topics = [...new Set(owed.flat())];
    const silent =
      topics.length - 1 - topics.findLastIndex((topic) => !isSilentGroupTopic(course, topic));
    if (silent === 0) return [];
    const discussions = silent === 1 ? 'latest discussion' : `last ${silent} discussions`;
    return [{ groupId: group.id, reason: `Nobody in the group has posted in its ${discussions}` }];
  });
}

/** For each cycle, the group's topics that at least two of its members owed. */
function topicsOwedBy(course: Course, { id, memberIds }: Group): Topic[][] {
  const members = memberIds
    .flatMap((memberId) => peopleById(course).get(memberId) ?? [])
    .filter(isEnrolledStudent);
  return cyclesOf(course).map((cycle) =>
    promptsByCycle(course)
      .get(cycle)!
      .flatMap(({ topicsByGroup }) => topicsByGroup.get(id) ?? [])
      .filter(
        (topic) => members.filter((member) => owes(course, topic, member, cycle)).length >= 2,
      ),
  );
}

import type { Id } from '../../../course/record.ts';
import {
  hasContributed,
  isModuleAssigned,
  isModuleOpen,
  isStaff,
  topicDatesFor,
} from '../../world/access.ts';
import type { SimModule, SimCourse } from '../../world/types.ts';
import { localId } from '../../world/world.ts';
import { courseOf, demand, pathValue } from './call.ts';
import type { ApiCall, ApiHandlers } from './call.ts';
import { iso } from './json.ts';
import { numberedPage } from './paging.ts';
import { found } from './refusal.ts';

export const moduleEndpoints: ApiHandlers = {
  'GET /courses/:course_id/modules'(call) {
    const course = courseOf(call);
    const studentId = studentOf(call, course);
    return numberedPage(call, modulesFor(course, studentId)).map((module) => {
      const items = itemsJson(course, module, studentId);
      return {
        id: module.id,
        name: module.name,
        position: course.modules.indexOf(module) + 1,
        unlock_at: iso(module.unlockAt),
        require_sequential_progress: module.sequential,
        prerequisite_module_ids: module.prerequisiteIds,
        ...(studentId
          ? { state: stateOf(course, module, studentId) }
          : { published: module.published }),
        items_count: items.length,
        items_url: `${call.school.url}/api/v1/courses/${course.id}/modules/${module.id}/items`,
        ...(call.includes.includes('items') && { items }),
      };
    });
  },

  'GET /courses/:course_id/modules/:module_id/items'(call) {
    const course = courseOf(call);
    const studentId = studentOf(call, course);
    const moduleId = pathValue(call, 'module_id');
    const module = found(modulesFor(course, studentId).find(({ id }) => id === moduleId));
    return numberedPage(call, itemsJson(course, module, studentId));
  },
};

/** Whose view of the modules is wanted. Null for the staff's own. */
function studentOf(call: ApiCall, course: SimCourse): Id | null {
  const studentId = call.query.get('student_id');
  if (studentId !== null) demand(call, course, 'view_all_grades');
  return studentId ?? (isStaff(course, call.userId) ? null : call.userId);
}

function modulesFor(course: SimCourse, studentId: Id | null): SimModule[] {
  return course.modules.filter(
    (module) => !studentId || (module.published && isModuleAssigned(course, module, studentId)),
  );
}

function stateOf(course: SimCourse, module: SimModule, studentId: Id): string {
  if (!isModuleOpen(course, module, studentId)) return 'locked';
  return module.completedByIds.includes(studentId) ? 'completed' : 'unlocked';
}

function itemsJson(course: SimCourse, module: SimModule, studentId: Id | null): object[] {
  return module.topicIds
    .flatMap((id) => course.topics.get(id) ?? [])
    .filter((topic) => !studentId || topicDatesFor(topic, studentId))
    .map((topic, index) => ({
      id: `${localId(module.id)}${localId(topic.id)}`,
      module_id: module.id,
      position: index + 1,
      title: topic.title,
      type: 'Discussion',
      content_id: topic.id,
      ...(!studentId && { published: topic.published }),
      ...(module.sequential && {
        completion_requirement: {
          type: 'must_contribute',
          ...(studentId && { completed: hasContributed(topic, studentId) }),
        },
      }),
    }));
}

// Runs in a job process: it loads the whole course, and the study takes seconds.
import { loadCourse } from '../../actions/published/load-course.ts';
import { gradesOf } from '../../course/grades.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { findCourse } from '../../store/courses.ts';
import { UserError } from '../../system/user-error.ts';
import { renderReport } from './report.ts';

/** `visibleIds` are the people whom a section-limited reader may see, or null for everyone. */
export async function reportOnCourse(
  courseKey: string,
  visibleIds: Id[] | null,
  choice: CourseSettings['grades'],
): Promise<string> {
  const stored = await findCourse(courseKey);
  const course = stored && (await loadCourse(stored))?.course;
  if (!course)
    throw new UserError('Kith has to read this course again first. Try in a few minutes.');
  const ids = visibleIds && new Set(visibleIds);
  const visible = ids
    ? {
        ...course,
        name: `${course.name} (your sections)`,
        people: course.people.filter(({ id }) => ids.has(id)),
      }
    : course;
  return renderReport({ course: visible, grades: choice && gradesOf(visible, choice) });
}

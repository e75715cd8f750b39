// Runs in a job process: it loads the whole course, and the study takes seconds or minutes.
import { runStudy } from '../../analysis/report/study.ts';
import type { Study } from '../../analysis/report/study.ts';
import { gradesOf } from '../../course/grades.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { mayViewPerson } from '../../course/staff-scope.ts';
import type { SectionLimit } from '../../course/staff-scope.ts';
import { findCourse } from '../../store/courses.ts';
import { UserError } from '../../system/user-error.ts';
import { loadCourse } from '../published/load-course.ts';

export async function studyCourse(
  courseKey: string,
  sectionLimit: SectionLimit,
  choice: CourseSettings['grades'],
): Promise<Study> {
  const stored = await findCourse(courseKey);
  const course = stored && (await loadCourse(stored))?.course;
  if (!course)
    throw new UserError('Kith has to read this course again first. Try in a few minutes.');
  const people = course.people.filter(({ id }) => mayViewPerson(course, sectionLimit, id));
  const visible = sectionLimit ? { ...course, people } : course;
  return runStudy(visible, choice && gradesOf(visible, choice));
}

import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { eraseCourse, eraseSchool, eraseStudent } from '../../actions/records/erase.ts';
import { exportRecords } from '../../actions/records/export.ts';
import { findStudent } from '../../actions/records/find-student.ts';
import type { FoundStudent } from '../../actions/records/find-student.ts';
import { findCourse, listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { UserError } from '../../system/user-error.ts';
import { download, notFound, page, redirect } from '../shell/reply.ts';
import type { PageContext, PageReply } from '../shell/reply.ts';
import { adminPage } from './frame.ts';

/** A download is built in memory. The command line streams, and has no limit. */
const MOST_COURSES = 300;
const CONFIRMATION = 'erase';

interface Chosen {
  course?: StoredCourse;
  student?: FoundStudent;
  wholeSchool?: true;
}

async function chosenIn(fields: URLSearchParams, schoolId: string): Promise<Chosen> {
  const studentId = fields.get('student');
  if (studentId !== null) return { student: await findStudent(schoolId, studentId) };
  const key = fields.get('course');
  if (key === null) return fields.has('school') ? { wholeSchool: true } : {};
  const course = await findCourse(key);
  if (course?.schoolId !== schoolId) throw notFound('Kith holds no such course.');
  return { course };
}

export async function showRecords(context: PageContext): Promise<PageReply> {
  const { course, student, wholeSchool } = await chosenIn(context.query, context.school.id);
  const field = student
    ? ['student', student.id]
    : course
      ? ['course', course.key]
      : wholeSchool && ['school', 'all'];
  return adminPage(context, 'records', 'Export and erase', {
    chosenCourse: course,
    student,
    field,
    confirmation: CONFIRMATION,
    erased: context.query.has('erased'),
  });
}

export async function downloadRecords({ school, session, query }: PageContext): Promise<PageReply> {
  const { course, student, wholeSchool } = await chosenIn(query, school.id);
  if (!course && !student && !wholeSchool)
    throw new UserError('Choose a student, a course or the school first.');
  if (wholeSchool && (await listCourses(school.id)).length > MOST_COURSES) {
    throw new UserError(
      `A download holds at most ${MOST_COURSES} courses. On the server, run: kith records export ${school.id}`,
    );
  }
  const lines = exportRecords(
    { schoolId: school.id, course, studentId: student?.id },
    session.realUserId ?? session.userId,
  );
  if (wholeSchool)
    return download('kith-school.jsonl.gz', await pipeline(lines, createGzip(), buffer));
  return download(
    student ? `kith-student-${student.id}.jsonl` : 'kith-course.jsonl',
    await buffer(lines),
  );
}

export async function eraseRecords({
  config,
  school,
  session,
  form,
}: PageContext): Promise<PageReply> {
  const { course, student, wholeSchool } = await chosenIn(form, school.id);
  if (form.get('confirmation')?.trim().toLowerCase() !== CONFIRMATION) {
    throw new UserError(`Nothing was erased. Type "${CONFIRMATION}" to confirm.`);
  }
  if (wholeSchool) {
    await eraseSchool(config, school.id, session.userId);
    return page('admin/school-erased', { title: 'Kith has been erased' });
  }
  if (student) await eraseStudent(school.id, student.id, session.userId);
  else if (course) await eraseCourse(config, course, session.userId);
  else throw new UserError('Choose a student, a course or the school first.');
  return redirect('/admin/records?erased');
}

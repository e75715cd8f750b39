import { z } from 'zod';
import { eraseCourse, eraseSchool } from '../../actions/records/erase.ts';
import type { eraseStudent } from '../../actions/records/erase.ts';
import type { exportFile } from '../../actions/records/export.ts';
import { findStudent } from '../../actions/records/find-student.ts';
import type { FoundStudent } from '../../actions/records/find-student.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { findCourse, listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { UserError } from '../../system/user-error.ts';
import type { PageContext } from '../shell/context.ts';
import { optional, parse, present, typed } from '../shell/fields.ts';
import { download, notFound, page, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage } from './frame.ts';

/** A download is built in memory. The command line streams, and has no limit. */
const MOST_COURSES = 300;
const CONFIRMATION = 'erase';

// Both open whole courses, which would hold up every other page.
const EXPORT = new URL('../../actions/records/export', import.meta.url);
const ERASE = new URL('../../actions/records/erase', import.meta.url);

interface Chosen {
  stored?: StoredCourse;
  student?: FoundStudent;
  wholeSchool?: true;
}

const recordsFields = z.object({
  student: optional,
  course: optional,
  school: present,
  erased: present,
  confirmation: typed,
});

async function chosenIn(fields: unknown, schoolId: string): Promise<Chosen> {
  const { student: studentId, course: key, school } = parse(recordsFields, fields);
  if (studentId !== null) return { student: await findStudent(schoolId, studentId) };
  if (key === null) return school ? { wholeSchool: true } : {};
  const stored = await findCourse(key);
  if (stored?.schoolId !== schoolId) throw notFound('Kith holds no such course.');
  return { stored };
}

export async function showRecords(context: PageContext): Promise<PageReply> {
  const { stored, student, wholeSchool } = await chosenIn(context.query, context.school.id);
  const field = student
    ? ['student', student.id]
    : stored
      ? ['course', stored.key]
      : wholeSchool && ['school', 'all'];
  return adminPage(context, 'admin/records', {
    title: 'Export and erase',
    chosenCourse: stored,
    student,
    field,
    confirmation: CONFIRMATION,
    erased: parse(recordsFields, context.query).erased,
  });
}

export async function downloadRecords({ school, session, query }: PageContext): Promise<PageReply> {
  const { stored, student, wholeSchool } = await chosenIn(query, school.id);
  if (!stored && !student && !wholeSchool)
    throw new UserError('Choose a student, a course or the school first.');
  if (wholeSchool && (await listCourses(school.id)).length > MOST_COURSES) {
    throw new UserError(
      `A download holds at most ${MOST_COURSES} courses. On the server, run: kith records export ${school.id}`,
    );
  }
  const file = await runInProcess<typeof exportFile>(EXPORT, 'exportFile', [
    { schoolId: school.id, course: stored, studentId: student?.id },
    session.realUserId ?? session.userId,
  ]);
  if (wholeSchool) return download('kith-school.jsonl.gz', file);
  return download(student ? `kith-student-${student.id}.jsonl` : 'kith-course.jsonl', file);
}

export async function eraseRecords({
  config,
  school,
  session,
  form,
}: PageContext): Promise<PageReply> {
  const { stored, student, wholeSchool } = await chosenIn(form, school.id);
  if (parse(recordsFields, form).confirmation.toLowerCase() !== CONFIRMATION) {
    throw new UserError(`Nothing was erased. Type "${CONFIRMATION}" to confirm.`);
  }
  if (wholeSchool) {
    await eraseSchool(config, school.id, session.userId);
    return page('admin/school-erased', { title: 'Kith has been erased' });
  }
  if (student)
    await runInProcess<typeof eraseStudent>(ERASE, 'eraseStudent', [
      school.id,
      student.id,
      session.userId,
    ]);
  else if (stored) await eraseCourse(config, stored, session.userId);
  else throw new UserError('Choose a student, a course or the school first.');
  return redirect('/admin/records?erased');
}

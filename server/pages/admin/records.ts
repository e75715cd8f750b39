import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import {
  courseErasure,
  erasureOf,
  isErasureOf,
  restoreStaff,
  subjectKeyOf,
} from '../../actions/records/erase.ts';
import type { carryOutErasure } from '../../actions/records/erase.ts';
import type { exportFile } from '../../actions/records/export.ts';
import { findStudent, whyNotErasable } from '../../actions/records/find-student.ts';
import type { FoundStudent } from '../../actions/records/find-student.ts';
import { SECOND } from '../../course/time.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { listCourses } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { holdingErasure, listUnfinishedErasures } from '../../store/jobs.ts';
import type { Erasure } from '../../store/jobs.ts';
import { isAnyWorkerAlive } from '../../store/workers.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import type { PageContext } from '../shell/context.ts';
import { optional, parse, present, typed } from '../shell/fields.ts';
import { download, page, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage, schoolCourse } from './frame.ts';

/** A download is built in memory. The command line streams, and has no limit. */
const MOST_COURSES = 300;
const CONFIRMATION = 'erase';
/** Proxies give up on a request after about 30 seconds. The erasure goes on meanwhile. */
const PATIENCE = 20 * SECOND;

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
  erased: optional,
  confirmation: typed,
});

async function chosenIn(fields: unknown, schoolId: string): Promise<Chosen> {
  const { student: studentId, course: key, school } = parse(recordsFields, fields);
  if (studentId !== null) return { student: await findStudent(schoolId, studentId) };
  if (key === null) return school ? { wholeSchool: true } : {};
  const stored = await schoolCourse(schoolId, key);
  return { stored };
}

export async function showRecords(context: PageContext): Promise<PageReply> {
  const { stored, student, wholeSchool } = await chosenIn(context.query, context.school.id);
  const field: [string, string] | undefined = student
    ? ['student', student.id]
    : stored
      ? ['course', stored.key]
      : wholeSchool && ['school', 'all'];
  const { erased } = parse(recordsFields, context.query);
  const unfinished = await listUnfinishedErasures(context.school.id);
  return adminPage(context, 'admin/records', {
    title: 'Export and erase',
    chosenCourse: stored,
    student,
    field,
    confirmation: CONFIRMATION,
    refusal: student ? whyNotErasable(student) : null,
    erased: erased !== null && !unfinished.some(isErasureOf(erased)),
    unfinished: [...new Set(unfinished.map(inWords))],
    again: `/admin/records?${new URLSearchParams(field ? [field] : { erased: erased ?? '' }).toString()}`,
    hasWorker: await isAnyWorkerAlive(),
  });
}

function inWords({ subject }: Erasure): string {
  if (subject.kind === 'school') return 'the whole school';
  return subject.kind === 'student' ? `user ${subject.studentId}` : `course ${subject.canvasId}`;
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

function erasureFor({ stored, student, wholeSchool }: Chosen, context: PageContext): Erasure {
  const { school, session } = context;
  if (stored) return courseErasure(stored, session.userId);
  if (wholeSchool) return erasureOf(school.id, { kind: 'school' }, session.userId);
  if (!student) throw new UserError('Choose a student, a course or the school first.');
  const refusal = whyNotErasable(student);
  if (refusal !== null) throw new UserError(refusal);
  return erasureOf(school.id, { kind: 'student', studentId: student.id }, session.userId);
}

export async function eraseRecords(context: PageContext): Promise<PageReply> {
  const { config, school, form } = context;
  const erasure = erasureFor(await chosenIn(form, school.id), context);
  if (parse(recordsFields, form).confirmation.toLowerCase() !== CONFIRMATION) {
    throw new UserError(`Nothing was erased. Type "${CONFIRMATION}" to confirm.`);
  }
  let hasBegun = false;
  const erasing = holdingErasure(erasure, () => {
    hasBegun = true;
    return runInProcess<typeof carryOutErasure>(ERASE, 'carryOutErasure', [config, erasure]);
  }).then(
    () => true,
    (error: unknown) => {
      if (!hasBegun) throw error;
      log.warn({ err: error }, 'erasure left to a worker');
      return false;
    },
  );
  const isDone = await Promise.race([erasing, sleep(PATIENCE, false, { ref: false })]);
  if (erasure.subject.kind !== 'school')
    return redirect(`/admin/records?erased=${subjectKeyOf(erasure.subject)}`);
  const title = isDone ? 'Kith has been erased' : 'Kith is being erased';
  return page('admin/school-erased', { title, isDone });
}

export async function restoreStaffAccess(context: PageContext): Promise<PageReply> {
  const { school, session, form } = context;
  const { student } = await chosenIn(form, school.id);
  if (!student) throw new UserError('Look up the person first.');
  await restoreStaff(school.id, student.id, session.userId);
  return redirect(`/admin/records?student=${student.id}`);
}

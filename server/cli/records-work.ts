import { pipeline } from 'node:stream/promises';
import { eraseCourse, eraseSchool, eraseStudent, restoreStaff } from '../actions/records/erase.ts';
import { exportRecords } from '../actions/records/export.ts';
import { findStudent, whyNotErasable } from '../actions/records/find-student.ts';
import { setSwitches, SWITCH_NAMES } from '../actions/schools/set-switches.ts';
import { schoolHealth } from '../actions/sync/health.ts';
import { scopesFor } from '../canvas/scopes.ts';
import { idFromTyped } from '../canvas/typed-id.ts';
import { toCsv } from '../files/csv-out.ts';
import { listAudit } from '../store/audit.ts';
import { closeDatabase, openDatabase } from '../store/database.ts';
import { findSchool } from '../store/schools.ts';
import { requestWork } from '../store/work.ts';
import { readConfig } from '../system/config.ts';
import { UserError } from '../system/user-error.ts';
import { printable, printTable } from './output.ts';
import { courseIn, withDatabase, withSchool } from './with-database.ts';

export interface SubjectOptions {
  course?: string;
  student?: string;
}

export async function migrateDatabase(): Promise<void> {
  await openDatabase(readConfig(process.env).mongodbUri, { upgrade: true });
  await closeDatabase();
  console.log('The database is up to date.');
}

export function showCourses(schoolId: string): Promise<void> {
  return withSchool(schoolId, async (config, school) => {
    const day = (at: number): string => new Date(at).toISOString().slice(0, 10);
    const { hasWorker, courses } = await schoolHealth(config, school.id, Date.now(), day);
    const rows = courses.map(({ canvasId, name, generation, health: { label, cause }, notes }) => {
      const readAt = generation ? new Date(generation.syncedAt).toISOString() : 'never';
      const state = [cause ? `${label}: ${cause}` : label, ...notes].join(' | ');
      return [canvasId, name, String(generation?.students ?? ''), readAt, state];
    });
    if (!hasWorker) console.error('No worker is running.');
    if (rows.length === 0)
      console.log('No course yet. One appears when Kith is first opened in it.');
    else printTable(['Id', 'Course', 'Students', 'Last read', 'Sync'], rows);
  });
}

export function changeSwitches(schoolId: string, changes: string[]): Promise<void> {
  return withSchool(schoolId, async (_config, school) => {
    const switches = { ...school.switches };
    for (const change of changes) {
      const name = SWITCH_NAMES.find(
        (known) => change === `${known}=on` || change === `${known}=off`,
      );
      if (!name)
        throw new UserError(
          `"${change}" is not NAME=on or NAME=off. The names: ${SWITCH_NAMES.join(', ')}.`,
        );
      switches[name] = change.endsWith('=on');
    }
    await setSwitches(school, switches, null);
    for (const name of SWITCH_NAMES) console.log(`${name}=${switches[name] ? 'on' : 'off'}`);
    const scopesBefore = scopesFor(school.switches);
    const added = scopesFor(switches).filter((scope) => !scopesBefore.includes(scope));
    if (added.length > 0) {
      console.error(
        [
          'The API key needs these scopes. Teachers who connected without them must reconnect:',
          ...added,
        ].join('\n  '),
      );
    }
  });
}

export function printExport(schoolId: string, options: SubjectOptions): Promise<void> {
  return withSchool(schoolId, async (_config, school) => {
    const course =
      options.course === undefined ? undefined : await courseIn(school, options.course);
    const student =
      options.student === undefined ? undefined : await findStudent(school.id, options.student);
    await pipeline(
      exportRecords({ schoolId: school.id, course, studentId: student?.id }, null),
      process.stdout,
      { end: false },
    );
  });
}

export function erase(schoolId: string, options: SubjectOptions & { yes?: true }): Promise<void> {
  return withSchool(schoolId, async (config, school) => {
    const course =
      options.course === undefined ? undefined : await courseIn(school, options.course);
    const student =
      options.student === undefined ? undefined : await findStudent(school.id, options.student);
    const refusal = student ? whyNotErasable(student) : null;
    if (refusal !== null) throw new UserError(refusal);
    const what = printable(
      student
        ? `user ${student.id} (${student.name ?? 'in no synced course'})`
        : course
          ? `the course ${course.name}`
          : `${school.name} and all its courses`,
    );
    if (!options.yes) throw new UserError(`This would erase ${what} for good. Add --yes to do it.`);
    if (student) await eraseStudent(school.id, student.id, null);
    else await (course ? eraseCourse(config, course, null) : eraseSchool(config, school.id));
    console.log(`Erased ${what}.`);
  });
}

export function retryCourse(schoolId: string, canvasId: string): Promise<void> {
  return withSchool(schoolId, async (_config, school) => {
    const course = await courseIn(school, canvasId);
    if (!course.connection) throw new UserError('That course is not connected to Canvas.');
    await requestWork(course.key, 'full');
    console.log(`A worker will read ${printable(course.name)} again.`);
  });
}

export function restoreStaffAccess(schoolId: string, userId: string): Promise<void> {
  return withSchool(schoolId, async (_config, school) => {
    const { id, erasure } = await findStudent(school.id, userId);
    if (erasure === 'none') throw new UserError(`User ${id} has not been erased.`);
    await restoreStaff(school.id, id, null);
    console.log(`User ${id} has their staff access back. As a student they stay erased.`);
  });
}

export function printAudit(schoolId: string, userId?: string): Promise<void> {
  return withDatabase(async () => {
    // The log outlives an erased school, so an id is known if it has entries.
    if (!(await findSchool(schoolId)) && (await listAudit(schoolId, { limit: 1 })).length === 0)
      throw new UserError(
        `No school, present or erased, has the id "${schoolId}". See \`kith platform list\`.`,
      );
    const rows = (await listAudit(schoolId, { userId: userId && idFromTyped(userId) })).map(
      ({ at, actorId, action, subjectId, courseId, detail }) =>
        [at.toISOString(), actorId, action, subjectId, courseId, detail].map((cell) => cell ?? ''),
    );
    process.stdout.write(
      toCsv([['at', 'actor_id', 'action', 'subject_id', 'course_id', 'detail'], ...rows]),
    );
  });
}

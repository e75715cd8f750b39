import { secretFault } from '../actions/schools/diagnose.ts';
import { listCourses } from '../store/courses.ts';
import type { StoredCourse } from '../store/courses.ts';
import { closeDatabase, openDatabase } from '../store/database.ts';
import { findSchool } from '../store/schools.ts';
import type { School } from '../store/schools.ts';
import { readConfig } from '../system/config.ts';
import type { Config } from '../system/config.ts';
import { UserError } from '../system/user-error.ts';

/** Runs a command's work on the database that the environment names. */
export async function withDatabase(work: (config: Config) => Promise<void>): Promise<void> {
  const config = readConfig(process.env);
  await openDatabase(config.mongodbUri);
  try {
    const fault = await secretFault(config);
    if (fault) console.error(`Warning: ${fault}`);
    await work(config);
  } finally {
    await closeDatabase();
  }
}

export function withSchool(
  schoolId: string,
  work: (config: Config, school: School) => Promise<void>,
): Promise<void> {
  return withDatabase(async (config) => {
    const school = await findSchool(schoolId);
    if (!school)
      throw new UserError(`There is no school "${schoolId}". See \`kith platform list\`.`);
    await work(config, school);
  });
}

export async function courseIn({ id }: School, canvasId: string): Promise<StoredCourse> {
  const course = (await listCourses(id)).find((stored) => stored.canvasId === canvasId);
  if (course) return course;
  throw new UserError(`Kith holds no course "${canvasId}". See \`kith records courses ${id}\`.`);
}

import { checkCourse, checkReportText, countVerdicts } from '../actions/schools/check-course.ts';
import { checkAddress, checksOf } from '../actions/schools/diagnose.ts';
import type { DoctorCheck } from '../actions/schools/diagnose.ts';
import { closeDatabase, openDatabase } from '../store/database.ts';
import { listSchools } from '../store/schools.ts';
import { readConfig } from '../system/config.ts';
import type { Config } from '../system/config.ts';
import { UserError } from '../system/user-error.ts';
import { printable } from './output.ts';
import { courseIn, withSchool } from './with-database.ts';

/** Prints one line for a check, and says whether it passed. */
async function report(subject: string, check: DoctorCheck): Promise<boolean> {
  try {
    console.log(`ok   ${subject}: ${await check()}`);
    return true;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    for (const line of error.message.split('\n')) console.log(`FIX  ${subject}: ${line}`);
    process.exitCode = 1;
    return false;
  }
}

async function examineSchools(config: Config): Promise<void> {
  const schools = await listSchools();
  await report('Schools', () => {
    if (schools.length === 0)
      throw new UserError(
        "There is none. Run `kith platform invite CANVAS_URL`, or check the database's name in MONGODB_URI.",
      );
    return Promise.resolve(`${schools.length} registered`);
  });
  for (const school of schools) {
    console.log(`\n${printable(school.name)} (${school.id})`);
    for (const [subject, check] of Object.entries(checksOf(config, school)))
      await report(subject, check);
  }
}

export async function examineCourse([schoolId, courseId, ...more]: string[]): Promise<void> {
  if (!schoolId || !courseId || more.length > 0)
    throw new UserError("Give the school's id, then the course's: kith doctor --course SCHOOL ID");
  await withSchool(schoolId, async (config, school) => {
    const findings = await checkCourse(config, school, await courseIn(school, courseId));
    console.log(checkReportText(findings));
    if (countVerdicts(findings, 'fails') > 0) process.exitCode = 1;
  });
}

export async function examine(): Promise<void> {
  const hasSettings = await report('Settings', () => {
    const { url } = readConfig(process.env);
    return Promise.resolve(
      url.startsWith('https:') ? 'complete' : 'complete, for this machine only',
    );
  });
  if (!hasSettings) return;
  const config = readConfig(process.env);
  await report('Address', () => checkAddress(config));
  const hasDatabase = await report('Database', async () => {
    await openDatabase(config.mongodbUri);
    return "answers, and has this version's format";
  });
  if (hasDatabase) await examineSchools(config).finally(closeDatabase);
}

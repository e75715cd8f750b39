import type { CheckSection } from '../canvas/check/finding.ts';
import { MINUTE } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { StoredCourse } from './courses.ts';
import { listOf, number, optional, record, text } from './fields.ts';
import { courseCollection, isDuplicateKey } from './owned.ts';

export const CHECK_DEADLINE = 15 * MINUTE;

/** The last check that a school's admin asked for. There is one, so that only one runs at a time. */
export interface CourseCheck {
  courseKey: string;
  schoolId: string;
  startedAt: Time;
  endedAt: Time | null;
  report: CheckSection[];
  error: string | null;
}

const CourseChecks = courseCollection<CourseCheck>(
  'courseChecks',
  {
    schoolId: text,
    startedAt: number,
    endedAt: optional(number),
    report: listOf(
      record({
        title: text,
        findings: listOf(record({ subject: text, verdict: text, detail: text })),
      }),
    ),
    error: optional(text),
  },
  [[{ schoolId: 1 }, { unique: true }]],
);

export function findCheck(schoolId: string): Promise<CourseCheck | null> {
  return CourseChecks.findOne({ schoolId }, { _id: 0 }).lean();
}

/** Null while another check of the school's is running. */
export async function beginCheck({ key, schoolId }: StoredCourse): Promise<CourseCheck | null> {
  const startedAt = Date.now();
  const check = { courseKey: key, schoolId, startedAt, endedAt: null, report: [], error: null };
  const over = [{ endedAt: { $ne: null } }, { startedAt: { $lt: startedAt - CHECK_DEADLINE } }];
  try {
    await CourseChecks.replaceOne({ schoolId, $or: over }, check, { upsert: true });
    return check;
  } catch (error) {
    if (isDuplicateKey(error)) return null;
    throw error;
  }
}

/** Stores nothing if the course has been erased meanwhile. */
export async function endCheck(
  { schoolId, startedAt }: CourseCheck,
  result: Pick<CourseCheck, 'report'> | Pick<CourseCheck, 'error'>,
): Promise<void> {
  await CourseChecks.updateOne({ schoolId, startedAt }, { ...result, endedAt: Date.now() });
}

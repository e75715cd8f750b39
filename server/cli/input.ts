import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { courseAt } from '../course/course.ts';
import type { Course } from '../course/course.ts';
import type { TimeOptions } from '../files/times.ts';
import { printable } from './output.ts';

export interface CourseFileOptions extends TimeOptions {
  asOf?: string;
}

/** Gives a command the file arguments and options that `readCourseFiles` takes. */
export function takesCourseFiles(
  command: Command,
  files = 'posts and events files (CSV) of one course',
): Command {
  return command
    .argument('<file...>', files)
    .option('--as-of <time>', 'read nothing after this time (default: the last row)')
    .option('--time-zone <name>', 'for weeks, and for times with no offset (default: UTC)')
    .addOption(
      new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy']),
    );
}

export async function readCourseFiles(
  paths: string[],
  options: CourseFileOptions,
): Promise<Course> {
  const { parseTime } = await import('../files/times.ts');
  const { readRecord } = await import('../files/read-record.ts');
  const asOf = options.asOf === undefined ? null : parseTime('--as-of', options.asOf, options);
  const { record, lastAt, warnings } = await readRecord(paths, options);
  for (const warning of warnings) console.error(`kith: warning: ${printable(warning)}`);
  return courseAt(record, asOf ?? lastAt);
}

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

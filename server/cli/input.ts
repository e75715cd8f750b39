import { resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import type { Command } from 'commander';
import { courseAt } from '../course/course.ts';
import type { Course } from '../course/course.ts';
import type { ReadingOptions } from '../files/read-record.ts';
import { UserError } from '../system/user-error.ts';
import { warn } from './output.ts';

export interface CourseFileOptions extends ReadingOptions {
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
    .addOption(new Option('--date-order <order>', 'how to read 01/02/2024').choices(['dmy', 'mdy']))
    .option('--staff <ids>', 'the ids of teachers and TAs, with commas between', addIds)
    .option('--roster <file>', 'a class list, to find students who never posted')
    .option('--course <id>', "the course to take from Canvas Data 2's tables")
    .addOption(encodingOption());
}

export function encodingOption(): Option {
  return new Option('--encoding <name>', 'of the files, such as windows-1252 (default: detected)');
}

function addIds(value: string, earlier: string[] | undefined): string[] {
  const ids = value.split(',').map((id) => id.trim().normalize());
  return [...(earlier ?? []), ...ids.filter((id) => id !== '')];
}

export async function readCourseFiles(
  paths: string[],
  options: CourseFileOptions,
): Promise<Course> {
  const { parseTime } = await import('../files/times.ts');
  const { readRecord } = await import('../files/read-record.ts');
  const asOf = options.asOf === undefined ? null : parseTime('--as-of', options.asOf, options);
  const { record, lastAt, scoredActions } = await readRecord(paths, { ...options, warn });
  const { earnsPoints } = await import('../analysis/points.ts');
  const unscored = [...scoredActions].filter((action) => !earnsPoints(action));
  if (unscored.length > 0)
    warn(`The files give points for ${unscored.slice(0, 10).join(', ')}, and Kith gives none.`);
  return courseAt(record, asOf ?? lastAt);
}

/** For a command that takes several courses, as `readPastCourses` reads them. */
export function takesPastCourses(command: Command): Command {
  return takesCourseFiles(command, 'posts or events files (CSV), each of them one past course');
}

/** By path. A course that is given twice would be among those that its own weights are fitted on. */
export async function readPastCourses(
  paths: string[],
  options: CourseFileOptions & { leaveOneOut?: unknown },
): Promise<Map<string, Course>> {
  const distinct = new Map(paths.map((path) => [resolve(path), path]));
  if (options.leaveOneOut && distinct.size < 2)
    throw new UserError('--leave-one-out needs two courses or more, each in a file of its own.');
  const courses = new Map<string, Course>();
  for (const path of distinct.values()) courses.set(path, await readCourseFiles([path], options));
  return courses;
}

/** A parser for an option's value. */
export function wholeNumber(least: number, most: number): (value: string) => number {
  return (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : NaN;
    if (number >= least && number <= most) return number;
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

import { Command, Option } from 'commander';
import type { SubjectOptions } from './records-work.ts';

// The work is in its own module, so that other commands do not wait for the database driver to load.
const work = (): Promise<typeof import('./records-work.ts')> => import('./records-work.ts');

export const recordsCommand = new Command('records').description(
  'see, export or erase what Kith holds on a school',
);

function subcommand(name: string, description: string): Command {
  return recordsCommand
    .command(name)
    .description(description)
    .argument('<school>', 'its id, from `kith platform list`');
}

function withSubject(command: Command): Command {
  return command
    .addOption(
      new Option('--course <id>', 'only this course, by its Canvas id').conflicts('student'),
    )
    .option('--student <id>', 'only this student, by their Canvas user id');
}

subcommand('courses', "each course's sync health").action(async (school: string) =>
  (await work()).showCourses(school),
);

subcommand('retry', 'give a course that was set aside another try')
  .argument('<course>', 'its Canvas id')
  .action(async (school: string, course: string) => (await work()).retryCourse(school, course));

subcommand('restore-staff', 'let an erased person back into the courses where they are staff')
  .argument('<user>', 'their Canvas user id')
  .action(async (school: string, user: string) => (await work()).restoreStaffAccess(school, user));

subcommand('switches', "show or set the school's privacy switches")
  .argument('[changes...]', 'such as grades=on messaging=off')
  .action(async (school: string, changes: string[]) =>
    (await work()).changeSwitches(school, changes),
  );

withSubject(subcommand('export', 'print everything held, as JSON Lines')).action(
  async (school: string, options: SubjectOptions) => (await work()).printExport(school, options),
);

withSubject(subcommand('erase', 'erase one student, one course or else the whole school, for good'))
  .option('--yes', 'do it; without this, only say what would be erased')
  .action(async (school: string, options: SubjectOptions & { yes?: true }) =>
    (await work()).erase(school, options),
  );

subcommand('audit', 'print the audit log as CSV, newest first')
  .option('--user <id>', 'only what this Canvas user did, or what was done about them')
  .action(async (school: string, { user }: { user?: string }) =>
    (await work()).printAudit(school, user),
  );

export const migrateCommand = new Command('migrate')
  .description("bring the database to this version's format")
  .action(async () => (await work()).migrateDatabase());

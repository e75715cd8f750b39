import { existsSync } from 'node:fs';
import { Command } from 'commander';
import type { Course } from '../course/course.ts';
import { UserError } from '../system/user-error.ts';
import { readCourseFiles, wholeNumber } from './input.ts';
import type { CourseFileOptions } from './input.ts';

interface DemoOptions extends CourseFileOptions {
  posts?: string;
  port?: number;
}

export const demoCommand = new Command('demo')
  .description('try Kith in a simulated Canvas, on this machine only')
  .option(
    '--posts <file>',
    'serve this forum (CSV) as the course; unnamed people get invented names',
  )
  .option('--as-of <time>', "the forum's time that becomes now (default: its last row)")
  .option(
    '--port <number>',
    'the port of the printed URL (default: a free one)',
    wholeNumber(1, 65535),
  )
  .action(async (options: DemoOptions) => {
    // The Dockerfile leaves it out.
    if (!existsSync(new URL('../demo', import.meta.url)))
      throw new UserError('This install has no demo. Run `npm run demo` in a clone.');
    // The log takes its level when it is first imported.
    process.env.LOG_LEVEL ??= 'silent';
    const { startDemo } = await import('../demo/demo.ts');
    const demo = await startDemo(await readForum(options), options.port ?? 0);
    const { runDemo } = await import('./demo-run.ts');
    await runDemo(demo);
    // Agenda leaves a timer behind each job that it has run.
    process.exit();
  });

async function readForum({ posts, ...options }: DemoOptions): Promise<Course | null> {
  if (posts === undefined) {
    if (options.asOf === undefined) return null;
    throw new UserError('--as-of needs --posts: the sample course always runs up to now.');
  }
  const forum = await readCourseFiles([posts], options);
  if (forum.posts.length > 0) return forum;
  throw new UserError(`${posts} has no posts${options.asOf ? ` up to ${options.asOf}` : ''}.`);
}

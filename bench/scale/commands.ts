import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CourseRecord } from '../../server/course/record.ts';
import { generateEvents, PAPER_SIZE, toEventsFile } from '../../server/demo/sample/events.ts';
import { generateRecord } from '../../server/demo/sample/generate.ts';
import { toCsv } from '../../server/files/csv-out.ts';
import type { Figure } from '../figures.ts';
import { BASELINE, buildBaseline } from '../support/baseline.ts';
import { KITH, startNode } from '../support/processes.ts';
import type { Usage } from '../support/processes.ts';
import { growth } from './growth.ts';

const STUDENTS = [100, 500, 5000];
const NOW = Date.UTC(2026, 10, 6, 18);
const SEED = 41;
/** Each costs a whole analysis. */
const WEEKS_REPLAYED = '2';
/** These must be so many times as fast as the baseline's, on the largest forum. */
const LEAST_GAINS: Record<string, number> = { goals: 3, report: 3 };

function toPostsFile({ people, topics, posts }: CourseRecord): string {
  const staffIds = new Set(people.filter(({ role }) => role === 'staff').map(({ id }) => id));
  const titles = new Map(topics.map(({ id, title }) => [id, title]));
  return toCsv([
    ['post_id', 'thread_id', 'parent_id', 'author_id', 'role', 'created_at', 'title', 'text'],
    ...posts.map(({ id, threadId, parentId, authorId, createdAt, topicId, text }) => [
      ...[id, threadId, parentId, authorId],
      staffIds.has(authorId ?? '') ? 'instructor' : 'student',
      new Date(createdAt).toISOString(),
      parentId === null ? (titles.get(topicId) ?? '') : '',
      text,
    ]),
  ]);
}

async function wholeAnalysis(path: string): Promise<Usage> {
  const usage = await startNode(['--import', 'tsx', 'bench/scale/whole-analysis.ts', path]).usage;
  return { ...usage, seconds: Number(usage.output) };
}

/** Each command on generated files. 5,000 students write about 110,000 posts. */
export async function timeCommands(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), 'kith-bench-'));
  const save = async (name: string, contents: string): Promise<string> => {
    await writeFile(join(folder, name), contents);
    return join(folder, name);
  };
  try {
    const forums: string[] = [];
    for (const students of STUDENTS) {
      const { record } = generateRecord({
        students,
        postRate: 0.2,
        groupSize: 0,
        seed: SEED,
        now: NOW,
      });
      forums.push(await save(`posts-${students}.csv`, toPostsFile(record)));
    }
    const events = await save(
      'events.csv',
      toEventsFile(generateEvents({ ...PAPER_SIZE, seed: SEED / 100 }).record),
    );
    return [...(await targets(forums, events)), ...(await everyCommand(forums, folder))];
  } finally {
    await rm(folder, { recursive: true });
  }
}

const kith = (...args: string[]): Promise<Usage> => startNode([KITH, ...args]).usage;

async function targets(forums: string[], events: string): Promise<Figure[]> {
  const largest = await wholeAnalysis(forums.at(-1)!);
  const seconds = (name: string, usage: Usage, atMost: number): Figure => ({
    name,
    value: usage.seconds,
    unit: 's',
    atMost,
  });
  return [
    seconds('whole analysis, 114 students and 659,000 events', await wholeAnalysis(events), 3),
    seconds('whole analysis, 5,000 students', largest, 60),
    {
      name: 'whole analysis, 5,000 students: peak memory',
      value: largest.megabytes,
      unit: 'MB',
      atMost: 1500,
    },
    seconds(
      'kith analyze, a forum of 100 students',
      await kith('analyze', forums[0]!, '--json'),
      1.5,
    ),
    seconds('kith analyze, 659,000 events', await kith('analyze', events, '--json'), 3),
    seconds('kith embed, 659,000 events', await kith('embed', events, '--json'), 5),
    seconds('kith report, 659,000 events', await kith('report', events), 30),
  ];
}

async function everyCommand(forums: string[], folder: string): Promise<Figure[]> {
  const baseline = join(buildBaseline(), KITH);
  const sizes = STUDENTS.map((students) => `${students} students`);
  const commands = {
    analyze: ['--json'],
    embed: ['--json'],
    goals: ['--json'],
    paths: ['--json'],
    report: [],
    evaluate: ['--json', '--weeks', WEEKS_REPLAYED],
    export: ['--out', join(folder, 'export')],
  };
  const figures: Figure[] = [];
  for (const [command, options] of Object.entries(commands)) {
    const costs: Usage[] = [];
    for (const forum of forums) costs.push(await kith(command, forum, ...options));
    figures.push(...growth(`kith ${command}`, sizes, costs));

    const atLeast = LEAST_GAINS[command];
    if (atLeast === undefined) continue;
    const { seconds } = await startNode([baseline, command, forums.at(-1)!, ...options]).usage;
    const name = `kith ${command}, ${sizes.at(-1)!}`;
    figures.push(
      { name: `${name}, ${BASELINE}`, value: seconds, unit: 's' },
      { name: `${name}, gain`, value: seconds / costs.at(-1)!.seconds, unit: 'x', atLeast },
    );
  }
  return figures;
}

import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, jest, test } from '@jest/globals';
import { range } from 'd3-array';
import { parseHTML } from 'linkedom';
import { SHIPPED_WEIGHTS } from '../../server/analysis/weights.ts';
import { mapOnCores } from '../../server/cli/threads.ts';
import { generateEvents, toEventsFile } from '../../server/demo/sample/events.ts';
import { POSTS_HEADER, useFiles } from './support.ts';

const { save } = useFiles();
afterEach(() => void jest.restoreAllMocks());

let runs = 0;

/** What a command prints. It is imported afresh, since commander keeps the last run's options. */
async function kith(name: string, ...args: string[]): Promise<string> {
  const lines: string[] = [];
  jest.spyOn(console, 'log').mockImplementation((line = '') => void lines.push(line));
  jest.spyOn(console, 'error').mockImplementation(() => {});
  const command = (await import(`../../server/cli/${name}.ts?${runs++}`))[`${name}Command`];
  await command
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parseAsync(args, { from: 'user' });
  return lines.join('\n');
}

const ROWS = range(240).map((post) => {
  const at = new Date(Date.UTC(2024, 0, 8) + post * 4 * 3_600_000).toISOString();
  const author = (post * 7) % (post < 120 ? 24 : 12);
  return `p${post},t${Math.floor(post / 3)},,u${author},student,${at},Thread,Some words,\x1b[2J\x9b Name ${author}`;
});
const forum = (rows: string[]) => save([`${POSTS_HEADER},author_name`, ...rows].join('\n'));

test('analyze prints the fixed names, and the same bytes whatever comes after the as-of time', async () => {
  const asOf = ['--as-of', '2024-02-10T07:00:00+00:00', '--json'];
  const output = await kith('analyze', forum(ROWS), ...asOf);
  const weights = ['--weights', save(JSON.stringify(SHIPPED_WEIGHTS), 'weights.json')];
  expect(await kith('analyze', forum(ROWS.slice(0, 200).reverse()), ...weights, ...asOf)).toBe(
    output,
  );

  const result = JSON.parse(output);
  expect(result.asOf).toBe('2024-02-10T07:00:00.000Z');
  expect(result.students).toHaveLength(24);
  for (const student of result.students) {
    expect(Object.keys(student)).toEqual(
      expect.arrayContaining([
        'id',
        'risk',
        'flagged',
        'reasons',
        'sociality',
        'goalClass',
        'connectionClass',
        'relevant',
      ]),
    );
    expect(Math.hypot(...student.embedding)).toBeCloseTo(1, 9);
    expect(student.suggested.length).toBeLessThanOrEqual(5);
    expect(student.flagged).toBe(student.reasons.length > 0);
    if (student.shortListed) expect(student.flagged).toBe(true);
  }
});

test("the table shows every student, and lets no one's name steer the terminal", async () => {
  const table = await kith('analyze', forum(ROWS));
  expect(new Set(table.match(/Name \d+/g)).size).toBe(24);
  expect(table.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

test('the table sets the long gone apart from the short list, and counts each kind', async () => {
  // A quarter of the class is not heard from after the first week.
  const file = forum(ROWS.filter((row, post) => post < 42 || !/,u(1[89]|2\d),/.test(row)));
  const table = await kith('analyze', file);
  const { students } = JSON.parse(await kith('analyze', file, '--json'));
  const goneIds = students.filter((one) => one.flagged && one.longGone).map(({ id }) => id);
  expect(goneIds.length).toBeGreaterThan(0);
  expect(students.some((one) => one.longGone && one.shortListed)).toBe(false);
  const group = table.split('\n\n').find((part) => part.startsWith('Long gone'));
  for (const [, number] of group.matchAll(/Name (\d+)/g)) expect(goneIds).toContain(`u${number}`);
  const fading = students.filter(({ flagKinds }) => flagKinds.includes('fading'));
  expect(table).toMatch(`All flags: Fading ${fading.length}`);
});

test('evaluate scores each file as a course, and names one that is too short', async () => {
  const [whole, shorter, short] = [240, 200, 30].map((rows) => forum(ROWS.slice(0, rows)));
  const run = async (...args) =>
    JSON.parse(await kith('evaluate', ...args, '--weeks', '2', '--json'));
  const shipped = await run(whole, short, whole);
  expect(shipped.courses.map(({ weeks }) => weeks)).toEqual([2, 0]);
  expect(shipped.overall.risk).toEqual(shipped.courses[0].risk);
  const leftOut = await run(whole, shorter, '--leave-one-out');
  expect(leftOut.courses[0].risk.cases).toBe(shipped.courses[0].risk.cases);
  expect(leftOut.courses[0].risk.brier).not.toBe(shipped.courses[0].risk.brier);
  expect(await kith('evaluate', whole, '--weeks', '1')).toMatch(/Short list.*Flag.*Risk.*Cards/s);

  await expect(kith('evaluate', short)).rejects.toThrow(/no week to replay/);
  await expect(kith('evaluate', whole, whole, '--leave-one-out')).rejects.toThrow(/two courses/);
  await expect(kith('evaluate', whole, '--weeks', '0')).rejects.toThrow(/whole number/);
});

test('bad options are refused by name', async () => {
  const file = forum(ROWS);
  await expect(kith('analyze', file, '--weights', save('{}'))).rejects.toThrow(
    /not a weights file \(risk/,
  );
  await expect(kith('analyze', file, '--as-of', 'soon')).rejects.toThrow(/--as-of "soon"/);
  await expect(kith('embed', file, '--size', '0')).rejects.toThrow(/whole number from 1/);
  await expect(kith('embed', `${file}.gone`)).rejects.toThrow(/no such file/);
  await expect(kith('report', file, '--out', file)).rejects.toThrow(/\.html/);
  await expect(kith('report', file, '--grades', save('user_id,final_score\nx,1'))).rejects.toThrow(
    /no student/,
  );
});

test("export writes the files' own ids, and never over a file that it read", async () => {
  const rows = ['1,7,,-1', '2,7,1,a&b', '3,7,,t'].map((row) => `${row},2024-03-04`);
  const content = ['post_id,topic_id,parent_id,author_id,created_at', ...rows].join('\n');
  const out = dirname(save(''));
  await kith('export', save(content), '--staff', 't', '--out', out);
  const lines = (name) => readFileSync(join(out, name), 'utf8').split(/\r?\n/);
  expect(lines('exchanges.csv').slice(0, 2)).toEqual([
    'from_id,to_id,at,thread_id,topic_id,post_id,kind',
    'a&b,-1,2024-03-04T00:00:00.000Z,1,7,2,reply',
  ]);
  expect(lines('participation.csv').map((line) => line.split(',', 4).join())).toEqual([
    'topic_id,student_id,first_posts,replies',
    '7,-1,1,0',
    '7,a&b,0,1',
    '',
  ]);
  expect(lines('network.graphml').join()).toMatch('<edge source="a&#38;b" target="-1">');
  await expect(kith('export', save(content, 'weeks.csv'), '--out', out)).rejects.toThrow(
    /overwrite/,
  );
});

test('embed takes a size, a window and a grouping', async () => {
  const { vectors } = JSON.parse(
    await kith('embed', forum(ROWS), ...'--size 5 --window 2 --grouping none --json'.split(' ')),
  );
  expect(Object.values<number[]>(vectors).map((vector) => vector.length)).toEqual(
    Array(24).fill(5),
  );
});

async function report(students: number, gradedStudents: number) {
  const { record } = generateEvents({ students, events: 100 * students });
  const grades = record.people
    .slice(0, gradedStudents)
    .map(({ id }, row) => `${id},${60 + ((row * 17) % 40)}`);
  const out = save('', 'report.html');
  const events = save(toEventsFile(record), '<img src=x>.csv');
  await kith(
    'report',
    events,
    '--grades',
    save(['user_id,final_score', ...grades].join('\n')),
    '--out',
    out,
  );
  return parseHTML(readFileSync(out, 'utf8')).document;
}

test('the report has every setting, loads nothing and names nobody', async () => {
  const page = await report(22, 20);
  expect(page.querySelectorAll('.settings tbody tr')).toHaveLength(27);
  expect(page.querySelectorAll('svg')).toHaveLength(5);
  expect(page.querySelectorAll('.matrix .crossed').length).toBeGreaterThan(0);
  expect(page.querySelector('.note')!.textContent).toMatch(
    /Grade gain\. The data gives no student a value/,
  );
  expect(page.querySelectorAll('[src], [href], script')).toHaveLength(0);
  expect(page.body.textContent).not.toMatch(/No\. 10|NaN|undefined/);
});

test('too little data is said, not plotted', async () => {
  const page = await report(12, 12);
  expect(page.body.textContent).toMatch(/too little data[^]*It takes 20 students .* has 12/);
  expect(page.querySelectorAll('svg, table')).toHaveLength(0);
});

test('work that is spread over cores comes back in order', async () => {
  const batches = [['I want to become a vet.', 'Nice post!'], [], ['My goal is to learn R.']];
  const spread = await mapOnCores('judgeNotes', batches, 2);
  expect(spread.map((batch) => batch.map(({ hasGoal }) => hasGoal))).toEqual([
    [true, false],
    [],
    [true],
  ]);
});

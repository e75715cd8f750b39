import { expect, jest, test } from '@jest/globals';
import { range } from 'd3-array';
import { goalsCommand } from '../../server/cli/goals.ts';
import { pathsCommand } from '../../server/cli/paths.ts';
import { POSTS_HEADER, useFiles } from '../files/support.ts';

const { save } = useFiles();

async function run(command: typeof goalsCommand, ...args: string[]): Promise<string> {
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  await command.parseAsync(args, { from: 'user' });
  const printed = log.mock.calls.join('\n');
  log.mockRestore();
  return printed;
}

test('kith goals judges every row, in order', async () => {
  const file = save(
    'id,text\n1,Hi all. I hope to become a midwife.\n2,\n3,Thanks!\n4,Quiero ser médica\n',
  );
  expect(await run(goalsCommand, file)).toMatch(
    /1 +yes .* I hope to become a midwife\.\n.*\n.*\n +4 +not in English/,
  );
  expect(JSON.parse(await run(goalsCommand, file, '--json')).notes).toMatchObject([
    { hasGoal: true, sentence: 'I hope to become a midwife.' },
    { hasGoal: false, probability: 0 },
    { hasGoal: false, needsReview: false },
    { hasGoal: false, needsReview: true },
  ]);
});

test('kith paths prints the states, or says that there is too little text', async () => {
  const texts = ['enzyme protein membrane ', 'tariff export market '].map((words) =>
    words.repeat(4),
  );
  const rows = range(40).map(
    (i) => `p${i},t${i},,u${i >> 1},student,2024-03-${12 + 7 * (i % 2)}T09:00:00Z,,${texts[i % 2]}`,
  );
  const file = save([POSTS_HEADER, ...rows].join('\n'));
  expect(await run(pathsCommand, save(`${POSTS_HEADER}\n${rows[0]}`))).toMatch(/^Too little text/);
  expect(await run(pathsCommand, file)).toMatch(/1 +20 .*enzyme.*\n +2 +20 .*tariff/);
  const { students } = JSON.parse(await run(pathsCommand, file, '--json'));
  expect(students[0].steps).toEqual(
    [0, 1].map((week) => ({ week, state: week, connectionClass: 'S7' })),
  );
});

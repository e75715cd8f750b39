import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { batched } from '../../server/store/batched.ts';

test('calls during a query share the next one, which a failure before it does not stop', async () => {
  const queries = [];
  const ask = batched(
    (key, items) => new Promise((resolve, reject) => queries.push({ key, items, resolve, reject })),
  );
  const first = ask('a', [1]);
  await turn();
  const later = [ask('a', [2]), ask('a', [3])];
  void ask('b', [4]);
  await turn();
  expect(queries.map(({ key, items }) => [key, items])).toEqual([
    ['a', [1]],
    ['b', [4]],
  ]);

  queries[0].reject(new Error('lost'));
  await expect(first).rejects.toThrow('lost');
  await turn();
  expect(queries[2].items).toEqual([2, 3]);
  queries[2].resolve('fresh');
  expect(await Promise.all(later)).toEqual(['fresh', 'fresh']);
});

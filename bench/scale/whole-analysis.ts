// Run as a process of its own, so that its peak memory is the analysis's. Prints the seconds taken.
import { analyse } from '../../server/analysis/analyse.ts';
import { readRecord } from '../../server/files/read-record.ts';
import { timed } from '../figures.ts';

const { seconds } = await timed(async () => {
  const { record, lastAt } = await readRecord(process.argv.slice(2));
  analyse({ record, asOf: lastAt, models: null });
});
console.log(seconds);

// Drops each training note that is, or nearly is, a development or test note. It prints none of them.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EXAMPLE_FILES, overlapsHeldOut, parseExample, readLines } from './examples.ts';

let dropped = 0;
for (const file of EXAMPLE_FILES) {
  const lines = readLines(file);
  const kept = lines.filter((line) => !overlapsHeldOut(parseExample(line, file)));
  dropped += lines.length - kept.length;
  writeFileSync(join(import.meta.dirname, file), `${kept.join('\n')}\n`);
}
console.log(`Dropped ${dropped} notes`);

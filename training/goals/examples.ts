import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Example {
  text: string;
  /** Where the goals are stated. Empty for a note without one. */
  goals: [number, number][];
  /** The name of the file that it came from, without a batch number. */
  kind: string;
}

/** One note a line. `\n` is a line break, and braces mark the goals in a note that has more in it. */
export function readExamples(): Example[] {
  return ['with-goal', 'without-goal'].flatMap((label) =>
    readdirSync(join(import.meta.dirname, label))
      .sort()
      .flatMap((file) => {
        const kind = file.replace(/(-\d+)?\.txt$/, '');
        return readLines(join(label, file)).map((line) => parse(line, label === 'with-goal', kind));
      }),
  );
}

export function readLines(path: string): string[] {
  return readFileSync(join(import.meta.dirname, path), 'utf8')
    .trim()
    .split('\n');
}

function parse(line: string, hasGoal: boolean, kind: string): Example {
  const marked = (hasGoal && !line.includes('{') ? `{${line}}` : line).replaceAll('\\n', '\n');
  const goals = [...marked.matchAll(/\{([^}]*)\}/g)].map(
    ({ index, 1: goal }, i): [number, number] => [index - 2 * i, index - 2 * i + goal!.length],
  );
  return { text: marked.replace(/[{}]/g, ''), goals, kind };
}

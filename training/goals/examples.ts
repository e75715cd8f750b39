import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isHeldOut } from './held-out.ts';

export interface Example {
  text: string;
  /** Where the goals are stated. Empty for a note without one. */
  goals: [number, number][];
  /** The name of the file that it came from, without a batch number. */
  kind: string;
}

export const EXAMPLE_FILES = ['with-goal', 'without-goal'].flatMap((label) =>
  readdirSync(join(import.meta.dirname, label))
    .sort()
    .map((file) => join(label, file)),
);

export function readExamples(): Example[] {
  return EXAMPLE_FILES.flatMap((file) => readLines(file).map((line) => parseExample(line, file)));
}

/** As a whole, or in a goal that it marks. */
export function overlapsHeldOut({ text, goals }: Example): boolean {
  return [...new Set([text, ...goals.map((span) => text.slice(...span))])].some(isHeldOut);
}

export function readLines(path: string): string[] {
  return readFileSync(join(import.meta.dirname, path), 'utf8')
    .trim()
    .split('\n');
}

/** One note a line. `\n` is a line break, and braces mark the goals in a note that has more in it. */
export function parseExample(line: string, file: string): Example {
  const hasGoal = dirname(file) === 'with-goal';
  const kind = basename(file).replace(/(-\d+)?\.txt$/, '');
  const marked = (hasGoal && !line.includes('{') ? `{${line}}` : line).replaceAll('\\n', '\n');
  const goals = [...marked.matchAll(/\{([^}]*)\}/g)].map(
    ({ index, 1: goal }, i): [number, number] => [index - 2 * i, index - 2 * i + goal!.length],
  );
  return { text: marked.replace(/[{}]/g, ''), goals, kind };
}

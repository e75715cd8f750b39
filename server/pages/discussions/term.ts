// The term's discussions: a row for each prompt, and students by discussions.
import { setImmediate } from 'node:timers/promises';
import { mean, median, sort } from 'd3-array';
import { loadTallies } from '../../actions/published/discussions.ts';
import { counted } from '../../course/counted.ts';
import type { CourseOutline } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import type { Progress } from '../../course/progress.ts';
import type { Id, Person } from '../../course/record.ts';
import { HOUR, MINUTE } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { clip } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import type { PersonView } from '../format/person.ts';
import type { Scope } from '../scope/scope.ts';
import { courseNow, discussionsIn, gridsUnder } from './grid.ts';
import type { ScopedReader, Grid } from './grid.ts';
import { discussionPath, statusInWords } from './words.ts';

const LONGEST_HEADING = 14;

/** It names nobody. */
export interface PromptRow {
  title: string;
  path: string;
  dueAt: Time | null;
  expected: number;
  posted: number;
  /** Null with no requirement. */
  done: number | null;
  /** Of first posts. Each is null while there are none. */
  answeredShare: number | null;
  depth: number | null;
  firstReply: string | null;
  isPartlyRead: boolean;
}

export interface TermRow {
  person: PersonView;
  missed: number;
  /** Null where a discussion is not set for them. */
  cells: ({ symbol: string; style: string; label: string } | null)[];
}

const termsUnder = memo((course: CourseOutline) =>
  memo(async (scope: Scope): Promise<Grid[]> => {
    const term: Grid[] = [];
    // They are read in one query, and counted in turns so as not to hold up other requests.
    await Promise.all(discussionsIn(scope).map(({ id }) => loadTallies(scope.source, id)));
    for (const discussion of discussionsIn(scope)) {
      term.push(await gridsUnder(course)(scope)(discussion));
      await setImmediate();
    }
    return term;
  }),
);

/** Oldest first. The same list for as long as the results, the scope and the requirements stand. */
export function loadTerm(reader: ScopedReader): Promise<Grid[]> {
  return termsUnder(courseNow(reader))(reader.scope);
}

export const promptRow = memo(
  ({ discussion, requirement, deadlines, students }: Grid): PromptRow => {
    const posters = students.all
      .map(({ tally }) => tally)
      .filter((tally) => tally.firstPostAt !== null);
    const waits = posters.flatMap(({ firstPostAt, answeredAt }) =>
      answeredAt === null ? [] : answeredAt - (firstPostAt ?? answeredAt),
    );
    const wait = median(waits);
    return {
      title: discussion.title,
      path: discussionPath(discussion.id),
      dueAt: deadlines.repliesDueAt ?? deadlines.firstPostDueAt ?? discussion.root.dueAt,
      expected: students.expected.length,
      posted: students.posted.length,
      done: requirement && students.done.length,
      answeredShare: posters.length === 0 ? null : waits.length / posters.length,
      depth: mean(posters, ({ depth }) => depth) ?? null,
      firstReply: wait === undefined ? null : durationInWords(wait),
      isPartlyRead: students.exempt.some(({ progress }) => progress.exemption === 'unread'),
    };
  },
);

function durationInWords(duration: number): string {
  if (duration < 1.5 * HOUR) return counted(Math.round(duration / MINUTE), 'minute');
  const hours = Math.round(duration / HOUR);
  return hours < 72 ? counted(hours, 'hour') : counted(Math.round(hours / 24), 'day');
}

/** "Week 10" for "Week 10: Heat islands" */
export function headingOf(title: string): string {
  return clip(title.split(/:| [-–—] /)[0] ?? title, LONGEST_HEADING);
}

const missesIn = memo((term: Grid[]): Map<Id, number> => {
  const misses = new Map<Id, number>();
  for (const { student, progress } of term.flatMap(({ students }) => students.short)) {
    if (progress.status === 'missed') misses.set(student.id, (misses.get(student.id) ?? 0) + 1);
  }
  return misses;
});

const rankings = memo((term: Grid[]) =>
  memo(({ students }: Scope) => sort(students, ({ id }) => -(missesIn(term).get(id) ?? 0))),
);

/** By how many requirements they have missed, and then by name. */
export function mostMissedFirst(term: Grid[], scope: Scope): Person[] {
  return rankings(term)(scope);
}

export function termRow(term: Grid[], columns: Grid[], student: Person): TermRow {
  return {
    person: personView(student),
    missed: missesIn(term).get(student.id) ?? 0,
    cells: columns.map(({ byStudent, requirement }) => {
      const progress = byStudent.get(student.id)?.progress;
      const isRequired = requirement !== null;
      return progress
        ? { ...markFor(progress, isRequired), label: statusInWords(progress, isRequired) }
        : null;
    }),
  };
}

/** `discussions/key` explains each. */
function markFor(
  { status, owes, firstPost, replies }: Progress,
  isRequired: boolean,
): { symbol: string; style: string } {
  if (status === 'exempt') return { symbol: '–', style: 'exempt' };
  if (!isRequired) return { symbol: owes ? '○' : '●', style: 'exempt' };
  if (owes === null)
    return status === 'late' ? { symbol: 'L', style: 'late' } : { symbol: '✓', style: 'met' };
  if (owes === 'replies')
    return {
      symbol: `${replies.count}/${replies.required}`,
      style: status === 'missed' ? 'short' : 'due',
    };
  return firstPost.state === 'missed'
    ? { symbol: '✕', style: 'missed' }
    : { symbol: '', style: 'due' };
}

import { derived } from '../../course/course.ts';
import { weeksOf } from '../../course/weeks.ts';
import { weeklyChart } from '../charts/weekly.ts';
import type { Chart } from '../charts/plot.ts';
import { activityOf } from '../staff/activity.ts';
import { weekLabelsOf } from '../staff/dates.ts';
import { scoped } from '../staff/scope.ts';
import type { Scope } from '../staff/scope.ts';
import { counted } from '../staff/words.ts';

export interface Pulse {
  /** The sentence on the class, in three parts so that the middle can stand out. */
  sentence: { when: string; count: string; rest: string };
  /** Null until two weeks have finished. */
  trend: Chart | null;
}

/** A week under way would look like a fall, so comparisons leave it out. */
export const finishedWeeksOf = derived(
  (course): number => weeksOf(course).filter(({ to }) => to <= course.asOf).length,
);

/** How many students are connected. */
export const pulseOf = scoped((scope): Pulse => {
  const { course, students } = scope;
  const weeks = weeksOf(course);
  const finished = finishedWeeksOf(course);
  const connected = weeks.map(
    (_, week) => students.filter(({ id }) => activityOf(course, id).weekly[week]).length,
  );
  const trend =
    finished < 2
      ? null
      : weeklyChart({
          title: 'Students with an exchange, each week',
          weeks: weekLabelsOf(course).slice(0, finished),
          series: [{ name: 'Students', values: connected.slice(0, finished) }],
          kind: 'lines',
          top: students.length,
          height: 120,
        });
  return { sentence: sentenceFor(scope, connected, finished), trend };
});

function sentenceFor(scope: Scope, connected: number[], finished: number): Pulse['sentence'] {
  const [latest = 0, before] = connected.slice(0, Math.max(1, finished)).reverse();
  const lastOrFinal = finished === connected.length ? 'In the final week' : 'Last week';
  return {
    when: finished === 0 ? 'So far' : lastOrFinal,
    count: `${latest.toLocaleString('en-US')} of ${counted(scope.students.length, 'student')}`,
    rest: `had an exchange with a classmate${before === undefined ? '' : change(latest - before)}.`,
  };
}

function change(difference: number): string {
  if (difference === 0) return ', the same as the week before';
  return `, ${Math.abs(difference)}\u00a0${difference > 0 ? 'more' : 'fewer'} than the week before`;
}

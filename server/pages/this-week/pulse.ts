import { summaryOf } from '../../actions/published/load.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import { counted } from '../../course/counted.ts';
import { memo } from '../../course/memo.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekInWords, weekLabelsOf } from '../format/dates.ts';
import type { Scope } from '../scope/scope.ts';

export interface Pulse {
  /** The sentence on the class, in three parts so that the middle can stand out. */
  sentence: { when: string; count: string; rest: string };
  /** The class map of that week. */
  path: string;
  /** Null until two weeks have finished. */
  trend: Chart | null;
}

/** How many students are connected. */
export const pulseOf = memo((scope: Scope): Pulse => {
  const { overall, summaries, students } = scope;
  const { weeks } = overall.calendar;
  // A week under way would look like a fall.
  const finished = weeks.filter((week) => week.finished).length;
  const counts = students.map(({ id }) => summaryOf(summaries, id).participation.weekly);
  const connected = weeks.map((_, week) => counts.filter((weekly) => weekly[week]).length);
  const trend =
    finished < 2
      ? null
      : weeklyChart({
          title: 'Students with an exchange, each week',
          weeks: weekLabelsOf(scope).slice(0, finished),
          series: [{ name: 'Students', values: connected.slice(0, finished) }],
          kind: 'lines',
          top: students.length,
          height: 120,
        });
  const week = weeksOfClass(overall.calendar).at(-1) ?? weeks.length - 1;
  return {
    sentence: sentenceFor(scope, connected),
    path: `/class-map?period=week-${week + 1}`,
    trend,
  };
});

function sentenceFor(scope: Scope, connected: number[]): Pulse['sentence'] {
  const { overall, students } = scope;
  const [latest, before] = weeksOfClass(overall.calendar).reverse();
  const count = connected.at(latest ?? -1) ?? 0;
  const when = latest === undefined ? 'so far this week' : weekInWords(scope, latest);
  const comparison = before === undefined ? '' : change(count - (connected[before] ?? 0));
  return {
    when: `${when.charAt(0).toUpperCase()}${when.slice(1)},`,
    count: `${count.toLocaleString('en-US')} of ${counted(students.length, 'student')}`,
    rest: `had an exchange with a classmate${comparison}.`,
  };
}

function change(difference: number): string {
  if (difference === 0) return ', the same as the week before';
  return `, ${Math.abs(difference)}\u00a0${difference > 0 ? 'more' : 'fewer'} than the week before`;
}

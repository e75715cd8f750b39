import type { Course } from '../../course/course.ts';
import { memo } from '../../course/memo.ts';
import { WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import type { Chart } from '../charts/plot.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { counted } from '../format/labels.ts';
import { activityOf } from '../participation/activity.ts';
import type { Scope } from '../scope/scope.ts';

export interface Pulse {
  /** The sentence on the class, in three parts so that the middle can stand out. */
  sentence: { when: string; count: string; rest: string };
  /** Null until two weeks have finished. */
  trend: Chart | null;
}

/** A week under way would look like a fall, so comparisons leave it out. */
export const finishedWeeksOf = memo(
  (course: Course): number => weeksOf(course).filter(({ to }) => to <= course.asOf).length,
);

/** How many students are connected. */
export const pulseOf = memo((scope: Scope): Pulse => {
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
  return { sentence: sentenceFor(scope, connected), trend };
});

function sentenceFor({ course, students }: Scope, connected: number[]): Pulse['sentence'] {
  // A break is no fall either, so the sentence looks past it.
  const isTaught = ({ from, to }: Span): boolean =>
    !course.settings.breaks.some(
      (pause) => Math.min(to, pause.to) - Math.max(from, pause.from) > WEEK / 2,
    );
  const weeks = weeksOf(course);
  const finished = finishedWeeksOf(course);
  const [latest, before] = weeks
    .slice(0, finished)
    .flatMap((week, index) => (isTaught(week) ? index : []))
    .reverse();
  const count = connected[latest ?? weeks.length - 1] ?? 0;
  const comparison = before === undefined ? '' : change(count - (connected[before] ?? 0));
  return {
    when: nameOfWeek(course, latest),
    count: `${count.toLocaleString('en-US')} of ${counted(students.length, 'student')}`,
    rest: `had an exchange with a classmate${comparison}.`,
  };
}

function nameOfWeek(course: Course, index: number | undefined): string {
  if (index === undefined) return 'So far this week';
  const isLastWeek = index === weeksOf(course).length - 2 && index === finishedWeeksOf(course) - 1;
  return isLastWeek ? 'Last week' : `In the week of ${weekLabelsOf(course)[index] ?? ''}`;
}

function change(difference: number): string {
  if (difference === 0) return ', the same as the week before';
  return `, ${Math.abs(difference)}\u00a0${difference > 0 ? 'more' : 'fewer'} than the week before`;
}

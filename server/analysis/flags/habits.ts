import { group, mean } from 'd3-array';
import { derived } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { cyclesOf, isExcluded } from './cycles.ts';
import type { ClassWeek } from './cycles.ts';
import { timelinesOf } from './timelines.ts';
import type { Writing } from './timelines.ts';

/** A writing that may be held as evidence, with the finished cycle that it belongs to. */
export interface Entry {
  writing: Writing;
  cycle: ClassWeek;
}

/** What was usual in one cycle, as shares. */
interface Habits {
  openingsUnanswered: number;
  repliesUnanswered: number;
  /** Of its writers, those who answered nobody. */
  notAnswering: number;
}

export function entriesOf(course: Course, writings: Writing[]): Entry[] {
  const cycles = cyclesOf(course);
  return writings.flatMap((writing) => {
    const cycle = cycles.findLast(({ from }) => from <= writing.at);
    return cycle && writing.at < cycle.to && !isExcluded(course, writing) ? { writing, cycle } : [];
  });
}

export const habitsOf = derived((course): Map<ClassWeek, Habits> => {
  const turns = [...timelinesOf(course).values()].flatMap(({ wrote }) => [
    ...group(entriesOf(course, wrote), ({ cycle }) => cycle),
  ]);
  const habits = new Map<ClassWeek, Habits>();
  for (const [cycle, own] of group(turns, ([key]) => key)) {
    const byWriter = own.map(([, entries]) => entries.map(({ writing }) => writing));
    const writings = byWriter.flat();
    habits.set(cycle, {
      openingsUnanswered: shareUnanswered(writings.filter(({ opens }) => opens)),
      repliesUnanswered: shareUnanswered(writings.filter(({ opens }) => !opens)),
      notAnswering: mean(byWriter, (some) => Number(!some.some(({ mayAnswer }) => mayAnswer)))!,
    });
  }
  return habits;
});

function shareUnanswered(writings: Writing[]): number {
  return mean(writings, ({ answeredAt }) => Number(answeredAt === null)) ?? 1;
}

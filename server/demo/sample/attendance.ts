import { range } from 'd3-array';
import { drop, visit } from '../world/roster.ts';
import { timeOnDay } from './stage.ts';
import type { Stage } from './stage.ts';

/** Everyone visits when they post. Half of those who fall silent keep reading. */
export function addVisits(stage: Stage): void {
  const { course, chance, options, students, now, weekStart } = stage;
  for (const { entries } of course.topics.values()) {
    for (const { authorId, createdAt } of entries.values()) {
      if (authorId !== null) visit(course, authorId, createdAt);
    }
  }
  const weeks = range(options.weeks).map(weekStart);
  for (const { id, joinsAt, stopsAt, dropsAt } of students) {
    const until = Math.min(now, dropsAt, chance.happens(0.5) ? Infinity : stopsAt);
    for (const week of weeks) {
      const at = timeOnDay(stage, week, chance.between(0, 7));
      if (at >= joinsAt && at <= until) visit(course, id, at);
    }
  }
}

export function applyDrops({ course, chance, students }: Stage): void {
  for (const { id, dropsAt } of students) {
    if (dropsAt < Infinity)
      drop(course, id, chance.pick(['inactive', 'deleted'] as const), dropsAt);
  }
}

import { max, mean, median, range } from 'd3-array';
import { backtest } from '../server/analysis/flags/backtest.ts';
import { raiseFlags } from '../server/analysis/flags/flags.ts';
import { aucOf } from '../server/analysis/flags/forecasts.ts';
import { attentionList } from '../server/analysis/flags/list.ts';
import { fitRisk } from '../server/analysis/flags/risk.ts';
import { SHIPPED_WEIGHTS } from '../server/analysis/weights.ts';
import { courseAt } from '../server/course/course.ts';
import type { CourseRecord, Id } from '../server/course/record.ts';
import { DAY } from '../server/course/time.ts';
import type { Time } from '../server/course/time.ts';
import { generateRecord } from '../server/demo/sample/generate.ts';
import type { Habit, Planted } from '../server/demo/sample/options.ts';
import { asPostsFile } from '../test/flags/courses.ts';
import type { Figure } from './figures.ts';
import type { Part } from './parts.ts';

/** A Friday, after the clocks have changed. */
const NOW = Date.parse('2025-06-13T20:00:00Z');
const WEEKS = 10;
const SIZES = [30, 60, 100, 40, 150, 80];
const COURSES = 12;
const HABITS: Habit[] = ['fading', 'absent', 'unanswered'];

const SOURCES = [
  { name: 'Canvas, with checkpoints', checkpoints: true, asFile: false },
  { name: 'Canvas, no requirement set', checkpoints: false, asFile: false },
  { name: 'a posts file', checkpoints: false, asFile: true },
];

interface FollowedCourse {
  record: CourseRecord;
  startAt: Time;
  planted: Planted[];
  /** The short list as each day of the course ends. */
  lists: Set<Id>[];
}

/** "Post once, reply twice" courses with a break, groups and late joiners, checked every day. */
async function measureFlags(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, checkpoints, asFile } of SOURCES) {
    const courses: FollowedCourse[] = [];
    for (const seed of range(COURSES)) {
      const generated = generateRecord({
        seed,
        now: NOW,
        checkpoints,
        students: SIZES[seed % SIZES.length]!,
        weeks: WEEKS + 1,
        breakWeek: 3 + (seed % 4),
        plantedShare: 0.05,
        habits: HABITS.map((_, index) => HABITS[(seed + index) % HABITS.length]!),
      });
      const startAt = generated.record.calendar.startAt!;
      const record = asFile ? await asPostsFile(generated.record, 'prompts') : generated.record;
      const lists = range(1, 7 * WEEKS + 1).map((day) => listAt(record, startAt + day * DAY));
      courses.push({ record, startAt, planted: generated.planted, lists });
    }
    figures.push(...figuresOf(courses).map((one) => ({ ...one, name: `${name}: ${one.name}` })));
  }
  return figures;
}

function listAt(record: CourseRecord, at: Time): Set<Id> {
  const course = courseAt(record, at);
  const { overall, students } = raiseFlags(course, fitRisk(course, SHIPPED_WEIGHTS.risk));
  return new Set(attentionList(overall.order, students, course.settings).listedIds);
}

/** For each planted student whom the source shows, the days from their habit's start to the list. */
function delaysIn({ record, startAt, planted, lists }: FollowedCourse): number[] {
  return planted
    .filter(
      ({ kind, studentId }) =>
        HABITS.some((habit) => habit === kind) && record.people.some(({ id }) => id === studentId),
    )
    .map(({ studentId, from }) => {
      const first = Math.round((from - startAt) / DAY);
      const days = lists.slice(first).findIndex((list) => list.has(studentId));
      return days < 0 ? Infinity : days + 1;
    });
}

/** For each student who was given no habit, 1 if they were on that day's list. */
function othersOn({ record, planted, lists }: FollowedCourse, day: number): number[] {
  const apartIds = new Set(
    planted.filter(({ kind }) => kind !== 'late-joiner').map(({ studentId }) => studentId),
  );
  return record.people
    .filter(({ id, role }) => role === 'student' && !apartIds.has(id))
    .map(({ id }) => Number(lists[day]!.has(id)));
}

function figuresOf(courses: FollowedCourse[]): Figure[] {
  const delays = courses.flatMap(delaysIn);
  const others = range(7 * WEEKS).map((day) => mean(courses.flatMap((one) => othersOn(one, day)))!);
  const weeks = courses.flatMap(
    ({ record }) => backtest(courseAt(record, NOW), SHIPPED_WEIGHTS.risk).weeks,
  );
  const [kith, silence] = [aucOf(weeks, 'kith')!, aucOf(weeks, 'silence')!];
  const within = 100 * mean(delays, (days) => Number(days <= 14))!;
  return [
    { name: 'planted students', value: delays.length, unit: '' },
    { name: 'median time to the list', value: median(delays)!, unit: 'days', atMost: 9 },
    { name: 'listed within 14 days', value: within, unit: '%' },
    { name: 'others listed, on a mean day', value: 100 * mean(others)!, unit: '%' },
    { name: 'others listed, on the worst day', value: 100 * max(others)!, unit: '%', atMost: 5 },
    { name: 'AUC of longest silence', value: silence, unit: '' },
    { name: 'AUC of risk', value: kith, unit: '', atLeast: silence },
  ];
}

export const PARTS: Part[] = [{ sections: [], measure: measureFlags }];

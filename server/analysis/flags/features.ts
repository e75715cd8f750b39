import { mean } from 'd3-array';
import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { classRatesOf } from './class-rates.ts';
import type { ClassRates } from './class-rates.ts';
import { countUpTo, daysSince, weeksWithAny } from './days.ts';
import { historiesOf } from './student-history.ts';
import type { StudentHistory } from './student-history.ts';
import {
  DAYS_TO_START,
  DORMANT,
  HABIT_DISCOUNT,
  MOST_SILENT_DAYS,
  MOST_WEEKS_OVERDUE,
} from './thresholds.ts';

const { log1p, max, min } = Math;

/** What one student had done by one day. */
export interface StudentAsOf {
  history: StudentHistory;
  at: Time;
  /** The same, in days of class. */
  day: number;
  writings: number;
  silentDays: number;
}

/** NaN where there is nothing to measure, which counts as the class's mean. */
type OwnMeasure = (student: StudentAsOf, rates: ClassRates) => number;

/** How much someone writes says less where everyone writes what is required, or writes to staff. */
function habit(measure: (student: StudentAsOf) => number): OwnMeasure {
  return (student, { steadiness, toStaff }) =>
    (1 - HABIT_DISCOUNT.steady * steadiness) *
    (1 - HABIT_DISCOUNT.toStaff * toStaff) *
    measure(student);
}

/** These are the same for every student, and set the level of risk. */
const CLASS_FEATURES = {
  intercept: () => 1,
  classLapse: ({ lapse }) => lapse,
  // Where lapses are rare they are mostly chance, and two weeks of them are far rarer than one.
  steadiness: ({ steadiness }) => steadiness,
  classPace: ({ pace }) => pace,
} satisfies Record<string, (rates: ClassRates) => number>;

/** Each is taken against the mean of the recent writers, so it orders students and moves no level. */
const OWN_FEATURES = {
  silence: ({ silentDays }) => log1p(silentDays),
  // Equal to `silence` where the source tells of nothing but posts. A quiet reader's is shorter.
  absence: ({ history, day, silentDays }) =>
    log1p(min(silentDays, daysSince(history.seenDays, day))),
  activeWeeks: habit(({ history, day }) => log1p(weeksWithAny(history.wroteDays, day))),
  sittings: habit(({ history, day }) => log1p(history.sittings(day))),
  opened: habit(({ history, day }) => log1p(history.opened(day))),
  openedLately: habit(({ history, day }) => log1p(history.openedLately(day))),
  joined: habit(({ history, day }) => log1p(history.joined(day))),
  gave: habit(({ history, day }) => log1p(history.gave(day))),
  receivedLately: habit(({ history, day }) => log1p(history.receivedLately(day))),
  length: habit(({ history, day, writings }) => history.logLengths(day) / writings),
  // In a steady class, what tells is a break with its routine, or with one's own.
  unstarted: ({ writings }, { steadiness }) => steadiness * Number(writings === 0),
  idle: ({ silentDays }, { steadiness }) => steadiness * min(1, silentDays / 7),
  overdue: ({ silentDays }, { steadiness }) =>
    steadiness * min(MOST_WEEKS_OVERDUE, max(0, silentDays / 7 - 1)),
  slowed: ({ history, at }, { steadiness }) =>
    steadiness && steadiness * Number(history.hadSlowed(at)),
} satisfies Record<string, OwnMeasure>;

export type FeatureName = keyof typeof CLASS_FEATURES | keyof typeof OWN_FEATURES;
export const FEATURE_NAMES = Object.keys({ ...CLASS_FEATURES, ...OWN_FEATURES }) as FeatureName[];

export interface RiskFeatures {
  student: StudentAsOf;
  /** In the order of `FEATURE_NAMES`. */
  features: number[];
}

/** Every student who was enrolled at `at`, described by what had happened until then. */
export function describeAt(
  course: Course,
  at: Time,
  everyone = historiesOf(course),
): RiskFeatures[] {
  const day = classDayAt(calendarOf(course), at);
  const histories = everyone.filter(({ timeline }) =>
    timeline.student.enrolments.some(({ from, to }) => from <= at && at < (to ?? Infinity)),
  );
  const hasDuePrompts = course.topics.some(
    ({ kind, dueAt, createdAt }) => kind === 'prompt' && dueAt !== null && createdAt <= at,
  );
  const rates = classRatesOf(histories, day, hasDuePrompts);
  const shared = Object.values(CLASS_FEATURES).map((measure) => measure(rates));
  const measures: OwnMeasure[] = Object.values(OWN_FEATURES);
  const measured = histories.map((history) => {
    const student = studentAsOf(history, at, day);
    return { student, own: measures.map((measure) => measure(student, rates)) };
  });
  const recent = measured.filter(({ student }) => isRecentWriter(student));
  const means = measures.map((_, i) => mean(recent, ({ own }) => own[i]) ?? 0);
  return measured.map(({ student, own }) => {
    const trust = student.writings > 0 ? 1 : min(1, student.silentDays / DAYS_TO_START) ** 2;
    const centred = own.map((value, i) => trust * (value - means[i]!) || 0);
    return { student, features: shared.concat(centred) };
  });
}

export function isDormant({ silentDays }: StudentAsOf): boolean {
  return silentDays >= DORMANT.days;
}

/** Risk is measured against these students, and judged on them. */
export function isRecentWriter(student: StudentAsOf): boolean {
  return student.writings > 0 && !isDormant(student);
}

function studentAsOf(history: StudentHistory, at: Time, day: number): StudentAsOf {
  const writings = countUpTo(history.wroteDays, day);
  const lastDay = history.wroteDays[writings - 1] ?? min(day, history.startDay);
  return { history, at, day, writings, silentDays: min(MOST_SILENT_DAYS, day - lastDay) };
}

import { mean, quantile, sum } from 'd3-array';
import { classDayAt } from '../../course/calendar.ts';
import type { Course } from '../../course/course.ts';
import type { Time } from '../../course/time.ts';
import { calendarOf } from '../../course/weeks.ts';
import { logit } from '../maths/logistic.ts';
import { countUpTo, daysSince, weeksWithAny } from './days.ts';
import { historiesOf } from './student-history.ts';
import type { StudentHistory } from './student-history.ts';
import {
  COMMON_LAPSE,
  DAYS_TO_ANSWER,
  DAYS_TO_START,
  LAPSE_GUESS_WEIGHT,
  MOST_SILENT_DAYS,
  MOST_WEEKS_OVERDUE,
} from './thresholds.ts';

const { log, log1p, max, min } = Math;

/** What one student had done by one day. */
export interface StudentAsOf {
  history: StudentHistory;
  day: number;
  writings: number;
  silentDays: number;
  /** The mean logarithm of their posts' lengths. Undefined before their first. */
  length: number | undefined;
}

interface ClassNorms {
  topWritings: number;
  length: number;
  lapse: number;
  /** The worse of the last two weeks', since one good week in a small class is often luck. */
  steadyLapse: number;
}

const FEATURES = {
  intercept: () => 1,
  silence: ({ silentDays }) => log1p(silentDays),
  // Equal to `silence` where the source tells of nothing but posts. A quiet reader's is shorter.
  absence: ({ history, day, silentDays }) =>
    log1p(min(silentDays, daysSince(history.seenDays, day))),
  activeWeeks: ({ history, day }) => log1p(weeksWithAny(history.wroteDays, day)),
  writings: ({ writings }) => log1p(writings),
  shareOfBusiest: ({ writings }, norms) => log((writings + 0.5) / (norms.topWritings + 0.5)),
  opened: ({ history, day }) => log1p(history.opened(day)),
  openedLately: ({ history, day }) => log1p(history.openedLately(day)),
  gave: ({ history, day }) => log1p(history.gave(day)),
  receivedLately: ({ history, day }) => log1p(history.receivedLately(day)),
  length: ({ length }, norms) => (length ?? norms.length) - norms.length,
  classLapse: (_, norms) => norms.lapse,
  // Each silent week says more, the rarer lapses are. It is zero where they are common.
  overdue: ({ silentDays }, norms) =>
    min(MOST_WEEKS_OVERDUE, max(0, silentDays / 7 - 1)) * max(0, COMMON_LAPSE - norms.steadyLapse),
} satisfies Record<string, (student: StudentAsOf, norms: ClassNorms) => number>;

export type FeatureName = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

export interface RiskFeatures {
  student: StudentAsOf;
  /** In the order of `FEATURE_NAMES`. */
  features: number[];
}

/** Every student who was enrolled at `at`, described by what had happened until then. */
export function describeAt(course: Course, at: Time): RiskFeatures[] {
  const day = classDayAt(calendarOf(course), at);
  const students = historiesOf(course)
    .filter(({ timeline }) =>
      timeline.student.enrolments.some(({ from, to }) => from <= at && at < (to ?? Infinity)),
    )
    .map((history) => studentAsOf(history, day));
  const norms = normsOf(students, day);
  const measures = Object.values(FEATURES);
  const described = students.map((student) => ({
    student,
    features: measures.map((measure) => measure(student, norms)),
  }));
  const writers = described.filter(({ student }) => student.writings > 0);
  const average = measures.map((_, i) => mean(writers, ({ features }) => features[i]));
  for (const one of described.filter(({ student }) => student.writings === 0)) {
    const trust = min(1, one.student.silentDays / DAYS_TO_START) ** 2;
    one.features = one.features.map((own, i) => trust * own + (1 - trust) * (average[i] ?? own));
  }
  return described;
}

function studentAsOf(history: StudentHistory, day: number): StudentAsOf {
  const writings = countUpTo(history.wroteDays, day);
  const lastDay = history.wroteDays[writings - 1] ?? min(day, history.startDay);
  const length = writings > 0 ? history.logLengths(day) / writings : undefined;
  return { history, day, writings, silentDays: min(MOST_SILENT_DAYS, day - lastDay), length };
}

function normsOf(students: StudentAsOf[], day: number): ClassNorms {
  const writers = students.filter(({ writings }) => writings > 0);
  const histories = writers.map(({ history }) => history);
  const lapse = lapseOf(histories, day);
  return {
    topWritings: quantile(writers, 0.9, ({ writings }) => writings) ?? 0,
    length: mean(writers, ({ length }) => length) ?? 0,
    lapse,
    steadyLapse: max(lapse, lapseOf(histories, day - 7)),
  };
}

/** The log odds that a week with an exchange was followed by one without. */
function lapseOf(histories: StudentHistory[], day: number): number {
  const before = histories.filter(({ exchangeDays }) => daysSince(exchangeDays, day - 7) < 7);
  const lapsed = sum(before, ({ exchangeDays }) => Number(daysSince(exchangeDays, day) >= 7));
  // Until there are two weeks to compare, the share who answer nobody is the best guess.
  const settled = histories.filter(({ wroteDays }) => wroteDays[0]! < day - DAYS_TO_ANSWER);
  const guess = (sum(settled, ({ gave }) => Number(gave(day) === 0)) + 1) / (settled.length + 2);
  return logit((lapsed + LAPSE_GUESS_WEIGHT * guess) / (before.length + LAPSE_GUESS_WEIGHT));
}

import { mean, quantile, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import type { Time } from '../../course/time.ts';
import { logit } from '../maths/logistic.ts';
import { classClockOf } from './clock.ts';
import { countUpTo, daysSince, weeksWithAny } from './days.ts';
import { tracksOf } from './tracks.ts';
import type { Track } from './tracks.ts';

const { log, log1p, max, min } = Math;

const MOST_SILENT_DAYS = 60;
/** The first guess at the class's lapse counts as this many students. */
const GUESS_WEIGHT = 4;
const DAYS_TO_ANSWER = 5;
const MOST_WEEKS_OVERDUE = 3;
/** In log odds: about one student in six. */
const COMMON_LAPSE = -1.6;
/** Someone who has yet to post starts as an average writer, and becomes their own case over these days. */
const DAYS_TO_START = 8;

/** What one student had done by one day. */
export interface Standing {
  track: Track;
  day: number;
  writings: number;
  silentDays: number;
  /** The mean logarithm of their posts' lengths. Undefined before their first. */
  length: number | undefined;
}

interface Norms {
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
  absence: ({ track, day, silentDays }) => log1p(min(silentDays, daysSince(track.seenDays, day))),
  activeWeeks: ({ track, day }) => log1p(weeksWithAny(track.wroteDays, day)),
  writings: ({ writings }) => log1p(writings),
  shareOfBusiest: ({ writings }, norms) => log((writings + 0.5) / (norms.topWritings + 0.5)),
  opened: ({ track, day }) => log1p(track.opened(day)),
  openedLately: ({ track, day }) => log1p(track.openedLately(day)),
  returned: ({ track, day }) => log1p(track.returned(day)),
  gave: ({ track, day }) => log1p(track.gave(day)),
  receivedLately: ({ track, day }) => log1p(track.receivedLately(day)),
  length: ({ length }, norms) => (length ?? norms.length) - norms.length,
  classLapse: (_, norms) => norms.lapse,
  // Each silent week says more, the rarer lapses are. It is zero where they are common.
  overdue: ({ silentDays }, norms) =>
    min(MOST_WEEKS_OVERDUE, max(0, silentDays / 7 - 1)) * max(0, COMMON_LAPSE - norms.steadyLapse),
} satisfies Record<string, (standing: Standing, norms: Norms) => number>;

export type FeatureName = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

export interface Described {
  standing: Standing;
  /** In the order of `FEATURE_NAMES`. */
  features: number[];
}

/** Every student who was enrolled at `at`, described by what had happened until then. */
export function describeAt(course: Course, at: Time): Described[] {
  const day = classClockOf(course)(at);
  const standings = tracksOf(course)
    .filter(({ timeline }) =>
      timeline.student.enrolments.some(({ from, to }) => from <= at && at < (to ?? Infinity)),
    )
    .map((track) => standingOf(track, day));
  const norms = normsOf(standings, day);
  const measures = Object.values(FEATURES);
  const described = standings.map((standing) => ({
    standing,
    features: measures.map((measure) => measure(standing, norms)),
  }));
  const writers = described.filter(({ standing }) => standing.writings > 0);
  const average = measures.map((_, i) => mean(writers, ({ features }) => features[i]));
  for (const one of described.filter(({ standing }) => standing.writings === 0)) {
    const trust = min(1, one.standing.silentDays / DAYS_TO_START) ** 2;
    one.features = one.features.map((own, i) => trust * own + (1 - trust) * (average[i] ?? own));
  }
  return described;
}

function standingOf(track: Track, day: number): Standing {
  const writings = countUpTo(track.wroteDays, day);
  const lastDay = track.wroteDays[writings - 1] ?? min(day, track.startDay);
  const length = writings > 0 ? track.logLengths(day) / writings : undefined;
  return { track, day, writings, silentDays: min(MOST_SILENT_DAYS, day - lastDay), length };
}

function normsOf(standings: Standing[], day: number): Norms {
  const writers = standings.filter(({ writings }) => writings > 0);
  const tracks = writers.map(({ track }) => track);
  const lapse = lapseOf(tracks, day);
  return {
    topWritings: quantile(writers, 0.9, ({ writings }) => writings) ?? 0,
    length: mean(writers, ({ length }) => length) ?? 0,
    lapse,
    steadyLapse: max(lapse, lapseOf(tracks, day - 7)),
  };
}

/** The log odds that a week with an exchange was followed by one without. */
function lapseOf(tracks: Track[], day: number): number {
  const before = tracks.filter(({ exchangeDays }) => daysSince(exchangeDays, day - 7) < 7);
  const lapsed = sum(before, ({ exchangeDays }) => Number(daysSince(exchangeDays, day) >= 7));
  // Until there are two weeks to compare, the share who answer nobody is the best guess.
  const settled = tracks.filter(({ wroteDays }) => wroteDays[0]! < day - DAYS_TO_ANSWER);
  const guess = (sum(settled, ({ gave }) => Number(gave(day) === 0)) + 1) / (settled.length + 2);
  return logit((lapsed + GUESS_WEIGHT * guess) / (before.length + GUESS_WEIGHT));
}

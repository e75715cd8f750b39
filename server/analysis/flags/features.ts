import { bisectRight, mean, quantile, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import type { Time } from '../../course/time.ts';
import { classDay } from './clock.ts';
import { tracksOf } from './tracks.ts';
import type { Track } from './tracks.ts';

const { log, log1p, min } = Math;

const LONGEST_SILENCE = 60;

/** What one student had done by one day. */
interface Standing {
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
}

const FEATURES = {
  intercept: () => 1,
  silence: ({ silentDays }) => log1p(silentDays),
  // Equal to `silence` where the source tells of nothing but posts. A quiet reader's is shorter.
  absence: ({ track, day, silentDays }) => log1p(min(silentDays, daysSince(track.seenDays, day))),
  activeWeeks: ({ track, day }) => log1p(weeksWithAny(track.wroteDays, day)),
  shareOfBusiest: ({ writings }, norms) => log((writings + 0.5) / (norms.topWritings + 0.5)),
  opened: ({ track, day }) => log1p(track.opened(day)),
  openedLately: ({ track, day }) => log1p(track.openedLately(day)),
  returned: ({ track, day }) => log1p(track.returned(day)),
  gave: ({ track, day }) => log1p(track.gave(day)),
  receivedLately: ({ track, day }) => log1p(track.receivedLately(day)),
  length: ({ length }, norms) => (length ?? norms.length) - norms.length,
  classLapse: (_, norms) => norms.lapse,
} satisfies Record<string, (standing: Standing, norms: Norms) => number>;

export type FeatureName = keyof typeof FEATURES;
export const FEATURE_NAMES = Object.keys(FEATURES) as FeatureName[];

export interface Described extends Standing {
  /** In the order of `FEATURE_NAMES`. */
  features: number[];
}

/** Every student who was enrolled at `at`, described by what had happened until then. */
export function describeAt(course: Course, at: Time): Described[] {
  const day = classDay(course, at);
  const standings = tracksOf(course)
    .filter(({ timeline }) =>
      timeline.student.enrolments.some(({ from, to }) => from <= at && at < (to ?? Infinity)),
    )
    .map((track) => standingOf(track, day));
  const norms = normsOf(standings, day);
  const measures = Object.values(FEATURES);
  return standings.map((standing) => ({
    ...standing,
    features: measures.map((measure) => measure(standing, norms)),
  }));
}

function standingOf(track: Track, day: number): Standing {
  const writings = bisectRight(track.wroteDays, day);
  const lastDay = track.wroteDays[writings - 1] ?? min(day, track.startDay);
  const length = writings > 0 ? track.logLengths(day) / writings : undefined;
  return { track, day, writings, silentDays: min(LONGEST_SILENCE, day - lastDay), length };
}

function normsOf(standings: Standing[], day: number): Norms {
  const writers = standings.filter(({ writings }) => writings > 0);
  const connectedBefore = standings.filter(
    ({ track }) => daysSince(track.exchangeDays, day - 7) < 7,
  );
  const kept = sum(connectedBefore, ({ track }) => Number(daysSince(track.exchangeDays, day) < 7));
  return {
    topWritings: quantile(writers, 0.9, ({ writings }) => writings) ?? 0,
    length: mean(writers, ({ length }) => length) ?? 0,
    // The log odds of going from a week with an exchange to one without.
    lapse: log((connectedBefore.length - kept + 2) / (kept + 2)),
  };
}

function daysSince(days: number[], day: number): number {
  return day - (days[bisectRight(days, day) - 1] ?? -Infinity);
}

/** Counts weeks back from `day`, jumping over those with nothing in them. */
function weeksWithAny(days: number[], day: number): number {
  let weeks = 0;
  for (let end = bisectRight(days, day); end > 0; weeks++) {
    const weeksBack = Math.floor((day - days[end - 1]!) / 7) + 1;
    end = bisectRight(days, day - 7 * weeksBack, 0, end - 1);
  }
  return weeks;
}

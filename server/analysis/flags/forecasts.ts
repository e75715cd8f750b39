// Holds risks against what followed, for the results page and `kith evaluate` alike.
import { mean, rank, sum } from 'd3-array';
import type { Id } from '../../course/record.ts';
import type { Time } from '../../course/time.ts';

/** The upper ends of the bands of risk in which forecasts are held against outcomes. */
const BAND_ENDS = [0.1, 0.3, 0.6, 1];

/** One student who had posted in the four weeks before a past time. */
export interface Forecast {
  studentId: Id;
  risk: number;
  silentDays: number;
  writings: number;
  /** They then had no exchange. */
  outcome: boolean;
}

/** Kith's risk, the longest silence, and the fewest posts. */
export type ForecastRule = 'kith' | 'silence' | 'count';

/** Each rule puts a higher value first. */
export const CONCERN: Record<ForecastRule, (forecast: Forecast) => number> = {
  kith: ({ risk }) => risk,
  silence: ({ silentDays }) => silentDays,
  count: ({ writings }) => -writings,
};

export interface BacktestWeek {
  at: Time;
  /** Those who had posted in the four weeks before. */
  students: number;
  /** Those among them who then had no exchange. */
  isolated: number;
  /** Of all pairs of an isolated and a connected student, how many each rule put in order. */
  rightPairs: Record<ForecastRule, number>;
}

interface RiskBand {
  from: number;
  to: number;
  cases: number;
  meanRisk: number;
  isolated: number;
}

/** Counts only, with no student's id. */
export interface Backtest {
  weeks: BacktestWeek[];
  bands: RiskBand[];
}

export function judgeForecasts(replays: { at: Time; forecasts: Forecast[] }[]): Backtest {
  return {
    weeks: replays
      .filter(({ forecasts }) => forecasts.length > 0)
      .map(({ at, forecasts }) => ({
        at,
        students: forecasts.length,
        isolated: countIsolated(forecasts),
        rightPairs: {
          kith: rightPairs(forecasts, 'kith'),
          silence: rightPairs(forecasts, 'silence'),
          count: rightPairs(forecasts, 'count'),
        },
      })),
    bands: bandsOf(replays.flatMap(({ forecasts }) => forecasts)),
  };
}

/** The share of all weeks' pairs that a rule put in order. Null where there is no pair. */
export function aucOf(weeks: BacktestWeek[], rule: ForecastRule): number | null {
  const pairs = sum(weeks, ({ students, isolated }) => isolated * (students - isolated));
  return pairs === 0 ? null : sum(weeks, (week) => week.rightPairs[rule]) / pairs;
}

function countIsolated(forecasts: Forecast[]): number {
  return sum(forecasts, ({ outcome }) => Number(outcome));
}

/** The Mann-Whitney count, in which a tie is half right. */
function rightPairs(forecasts: Forecast[], rule: ForecastRule): number {
  const concerns = forecasts.map(CONCERN[rule]);
  const below = rank(concerns);
  const above = rank(concerns.map((concern) => -concern));
  const isolated = countIsolated(forecasts);
  const midRanks = sum(forecasts, ({ outcome }, i) =>
    outcome ? (below[i]! + forecasts.length - 1 - above[i]!) / 2 : 0,
  );
  return midRanks - (isolated * (isolated - 1)) / 2;
}

function bandsOf(forecasts: Forecast[]): RiskBand[] {
  return BAND_ENDS.flatMap((to, i) => {
    const from = BAND_ENDS[i - 1] ?? 0;
    const within = forecasts.filter(({ risk }) => from < risk && risk <= to);
    const meanRisk = mean(within, ({ risk }) => risk);
    if (meanRisk === undefined) return [];
    return [{ from, to, cases: within.length, meanRisk, isolated: countIsolated(within) }];
  });
}

import { mean, rank, sum } from 'd3-array';
import type { Course } from '../../course/course.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { isDormant, samplePast } from './past-samples.ts';
import type { PastSample, RiskExample } from './past-samples.ts';
import { refit, riskOf } from './risk.ts';
import { WEEKS_LEARNED, WEEKS_TESTED } from './thresholds.ts';
import type { RiskWeights } from './training.ts';

/** The upper ends of the bands of risk in which forecasts are held against outcomes. */
const BAND_ENDS = [0.1, 0.3, 0.6, 1];

/** Kith's risk, the longest silence, and the fewest posts. */
export type ForecastRule = 'kith' | 'silence' | 'count';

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

type Forecast = RiskExample & {
  risk: number;
};

/** Replays the course: each past week is forecast by a model that learned only from earlier ones. */
export function backtest(course: Course, weights: RiskWeights): Backtest {
  const past = samplePast(course, WEEKS_TESTED + WEEKS_LEARNED);
  const replays = past
    .filter(({ at }) => (course.asOf - at) % WEEK === 0)
    .slice(-WEEKS_TESTED)
    .map((sample) => ({ at: sample.at, forecasts: forecast(sample, past, weights) }))
    .filter(({ forecasts }) => forecasts.length > 0);
  return {
    weeks: replays.map(({ at, forecasts }) => ({
      at,
      students: forecasts.length,
      isolated: countIsolated(forecasts),
      rightPairs: {
        kith: rightPairs(forecasts, ({ risk }) => risk),
        silence: rightPairs(forecasts, ({ student }) => student.silentDays),
        count: rightPairs(forecasts, ({ student }) => -student.writings),
      },
    })),
    bands: bandsOf(replays.flatMap(({ forecasts }) => forecasts)),
  };
}

function forecast({ at, cases }: PastSample, past: PastSample[], weights: RiskWeights): Forecast[] {
  const model = refit(
    weights,
    past.filter(({ settledAt }) => settledAt <= at && at - settledAt < WEEKS_LEARNED * WEEK),
  );
  return cases
    .filter(({ student }) => student.writings > 0 && !isDormant(student))
    .map((one) => ({ ...one, risk: riskOf(model, one.features) }));
}

function countIsolated(forecasts: Forecast[]): number {
  return sum(forecasts, ({ outcome }) => Number(outcome));
}

/** The Mann-Whitney count, in which a tie is half right. */
function rightPairs(forecasts: Forecast[], concernOf: (forecast: Forecast) => number): number {
  const below = rank(forecasts.map(concernOf));
  const above = rank(forecasts.map((one) => -concernOf(one)));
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

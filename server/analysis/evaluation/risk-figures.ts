import { mean, sum } from 'd3-array';
import type { Time } from '../../course/time.ts';
import { aucOf, judgeForecasts } from '../flags/forecasts.ts';
import type { Forecast } from '../flags/forecasts.ts';

export type RiskFigures = Record<
  'cases' | 'isolated' | 'auc' | 'aucFewestPosts' | 'aucLongestSilence' | 'brier' | 'brierBase',
  number | null
>;

export function riskFigures(replays: { at: Time; forecasts: Forecast[] }[]): RiskFigures {
  const { weeks } = judgeForecasts(replays);
  const all = replays.flatMap(({ forecasts }) => forecasts);
  const baseError = sum(weeks, ({ students, isolated }) => isolated * (1 - isolated / students));
  return {
    cases: all.length,
    isolated: mean(all, ({ outcome }) => Number(outcome)) ?? null,
    auc: aucOf(weeks, 'kith'),
    aucFewestPosts: aucOf(weeks, 'count'),
    aucLongestSilence: aucOf(weeks, 'silence'),
    brier: mean(all, ({ risk, outcome }) => (risk - Number(outcome)) ** 2) ?? null,
    brierBase: all.length > 0 ? baseError / all.length : null,
  };
}

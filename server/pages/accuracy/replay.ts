import { sum } from 'd3-array';
import { aucOf } from '../../analysis/flags/forecasts.ts';
import type { Backtest, BacktestWeek, ForecastRule } from '../../analysis/flags/forecasts.ts';
import { counted } from '../../course/counted.ts';
import type { Chart } from '../charts/plot.ts';
import type { DateFormats } from '../format/dates.ts';
import type { Bar } from './record.ts';

/** With fewer isolated or connected cases than this, a comparison of rules is chance. */
const FEWEST_CASES = 5;
/** Rules that are closer than this are called level. */
const MARGIN = 0.02;

const RULES: [ForecastRule, string][] = [
  ['kith', 'Kith’s risk'],
  ['silence', 'Longest since their last post'],
  ['count', 'Fewest posts'],
];

export interface ReplayView {
  /** What was replayed, or why nothing could be. */
  summary: string;
  comparison: { verdict: string; bars: Bar[] } | null;
  /** Whether the risks, added up, match what happened. */
  calibration: string;
  bands: Chart['table'];
}

export function replayView({ weeks, bands }: Backtest, dates: DateFormats): ReplayView {
  const [cases, isolated] = [
    sum(weeks, (week) => week.students),
    sum(weeks, (week) => week.isolated),
  ];
  const [first] = weeks;
  return {
    summary: first
      ? `Kith replayed ${counted(weeks.length, 'past week')} from ${dates.day(first.at)}, each time forecasting who would have no exchange in the next two weeks. That happened in ${isolated.toLocaleString('en-US')} of ${counted(cases, 'case')}, a case being one recent poster in one week.`
      : 'There is nothing to replay yet. It takes three weeks of discussion.',
    comparison: Math.min(isolated, cases - isolated) >= FEWEST_CASES ? compare(weeks) : null,
    calibration: calibrationOf(bands),
    bands: {
      columns: ['Risk given', 'Cases', 'Expected', 'Happened'],
      rows: bands.map((band) => [
        `${100 * band.from}–${percent(band.to)}`,
        band.cases.toLocaleString('en-US'),
        expectedIn(band).toLocaleString('en-US'),
        band.isolated.toLocaleString('en-US'),
      ]),
    },
  };
}

function expectedIn({ cases, meanRisk }: Backtest['bands'][number]): number {
  return Math.round(cases * meanRisk);
}

/** Calls the risks off only when the totals are over two standard deviations apart. */
function calibrationOf(bands: Backtest['bands']): string {
  const expected = sum(bands, expectedIn);
  const happened = sum(bands, ({ isolated }) => isolated);
  const variance = sum(bands, ({ cases, meanRisk }) => cases * meanRisk * (1 - meanRisk));
  const totals = `Kith expected ${counted(expected, 'case')} with no exchange, and ${happened.toLocaleString('en-US')} happened`;
  if ((expected - happened) ** 2 <= 4 * variance) return `${totals}: as close as chance allows.`;
  return `${totals}, so here its percentages run ${expected > happened ? 'high' : 'low'}.`;
}

function compare(weeks: BacktestWeek[]): ReplayView['comparison'] {
  if (aucOf(weeks, 'kith') === null) return null;
  const shareOf = (rule: ForecastRule): number => aucOf(weeks, rule) ?? 0;
  const lead = shareOf('kith') - Math.max(shareOf('silence'), shareOf('count'));
  const standing = lead > 0 ? 'did better than both simple rules' : 'did worse than a simple rule';
  return {
    verdict: `Here Kith ${Math.abs(lead) < MARGIN ? 'did about as well as the better simple rule' : standing}.`,
    bars: RULES.map(([rule, label]) => ({
      label,
      figure: percent(shareOf(rule)),
      share: shareOf(rule),
      muted: rule !== 'kith',
    })),
  };
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

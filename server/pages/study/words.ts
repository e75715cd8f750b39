import { FEWEST_STUDENTS } from '../../analysis/report/study.ts';
import type { TargetResult } from '../../analysis/report/study.ts';
import type { PredictorKind } from '../../analysis/report/trials.ts';
import type { TargetName } from '../../analysis/report/targets.ts';

interface TargetWords {
  label: string;
  meaning: string;
  /** The gains that Yu, Pardos and Scott (2020) report at their best setting. */
  paper: Record<PredictorKind, number>;
}

export const TARGET_WORDS: Record<TargetName, TargetWords> = {
  medianAssetPopularity: {
    label: 'Median popularity',
    meaning: 'How many classmates respond to a typical piece of their work',
    paper: { network: 0.0226, regression: -0.0108 },
  },
  totalAssetPopularity: {
    label: 'Total popularity',
    meaning: 'The same, added up over all their work',
    paper: { network: 0.1433, regression: 0.1228 },
  },
  assetsAuthored: {
    label: 'Work authored',
    meaning: 'Posts, submissions and other assets that they made',
    paper: { network: 0.2119, regression: 0.205 },
  },
  peerAssetsVisited: {
    label: 'Peers’ work visited',
    meaning: 'Pieces of classmates’ work that they responded to or viewed',
    paper: { network: 0.0811, regression: 0.1226 },
  },
  finalScore: {
    label: 'Final score',
    meaning: 'Their course total',
    paper: { network: 0.0006, regression: -0.254 },
  },
  gradeGain: {
    label: 'Grade gain',
    meaning: 'The second assessment’s score less the first’s',
    paper: { network: -0.048, regression: -0.0294 },
  },
};

export const MODELS: { model: PredictorKind; label: string; colour: string }[] = [
  { model: 'network', label: 'Network', colour: 'var(--network)' },
  { model: 'regression', label: 'Regression', colour: 'var(--regression)' },
];

const signedPercent = new Intl.NumberFormat('en', { style: 'percent', signDisplay: 'exceptZero' });
const decimal = new Intl.NumberFormat('en', { maximumFractionDigits: 2 });

export function formatGain(gain: number): string {
  return signedPercent.format(gain).replace('-', '−');
}

export function formatNumber(value: number): string {
  return decimal.format(value).replace('-', '−');
}

/** Why a target has no trials. */
export function describeShortfall({ measured, predicted }: TargetResult): string {
  if (measured === 0) return 'The data gives no student a value for it.';
  if (predicted >= FEWEST_STUDENTS)
    return 'Every student has the same value, so there is nothing to predict.';
  return `It takes ${FEWEST_STUDENTS} students who have both a value and a vector, and this course has ${predicted}.`;
}

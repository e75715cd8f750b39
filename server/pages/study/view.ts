import { greatest, max } from 'd3-array';
import { PAPER_SETTING } from '../../analysis/embedding/settings.ts';
import type { EmbeddingSetting } from '../../analysis/embedding/settings.ts';
import type { Correlation } from '../../analysis/report/spearman.ts';
import type { Study, TargetResult } from '../../analysis/report/study.ts';
import type { Trial } from '../../analysis/report/trials.ts';
import { gainEdges, gainHistogram } from './charts.ts';
import { describeShortfall, formatGain, formatNumber, MODELS, TARGET_WORDS } from './words.ts';

/** A smaller gain comes and goes with the choice of folds. */
const CLEAR_GAIN = 0.05;
const SIGNIFICANCE = 0.1;
/** The gain that gets the deepest shade. */
const STRONG_GAIN = 0.4;

const list = new Intl.ListFormat('en');

type ModelWords = (typeof MODELS)[number];

interface ShadedCell {
  text: string;
  shade: string;
}

interface CorrelationCell extends ShadedCell {
  detail: string;
  isCrossed: boolean;
}

interface TestedView {
  label: string;
  meaning: string;
  count: string;
  baseline: string;
  results: (Omit<ModelWords, 'model'> & {
    rmse: string;
    gain: string;
    paper: string;
    length: number;
  })[];
  best: EmbeddingSetting & { gain: string };
  histogram: string;
}

export interface StudyView {
  students: string;
  weeks: number;
  models: typeof MODELS;
  headline: string;
  tested: TestedView[];
  untested: { label: string; why: string }[];
  settings: (EmbeddingSetting & { isPaper: boolean; gains: ShadedCell[] })[];
  matrix: { labels: string[]; rows: (CorrelationCell | null)[][] } | false;
  summaries: { label: string; figures: string[] }[];
}

export function studyView({ students, weeks, targets, correlations }: Study): StudyView {
  const tested = targets.filter(({ trials }) => trials.length > 0);
  const edges = gainEdges(tested.flatMap(({ trials }) => trials));
  const longest = max(tested, (target) =>
    max(MODELS, ({ model }) => paperTrial(target)[model].gain),
  );
  return {
    students: formatNumber(students),
    weeks,
    models: MODELS,
    headline: headline(tested),
    tested: tested.map((target) => testedView(target, edges, Math.max(0.25, longest ?? 0))),
    untested: targets
      .filter((target) => !tested.includes(target))
      .map((target) => ({ label: labelOf(target), why: describeShortfall(target) })),
    settings: (tested[0]?.trials ?? []).map(({ setting }, index) => ({
      ...setting,
      isPaper: isPaperSetting(setting),
      gains: tested.flatMap(({ trials }) =>
        MODELS.map(({ model }) => gainCell(trials[index]?.[model].gain ?? 0)),
      ),
    })),
    matrix: correlations.flat().some((cell) => cell !== null) && {
      labels: targets.map(labelOf),
      rows: correlations.map((row) => row.map((cell) => cell && correlationCell(cell))),
    },
    summaries: targets.flatMap((target) =>
      target.summary
        ? [
            {
              label: labelOf(target),
              figures: [target.measured, ...Object.values(target.summary)].map(formatNumber),
            },
          ]
        : [],
    ),
  };
}

function headline(tested: TargetResult[]): string {
  if (tested.length === 0) return 'There is too little data for this study.';
  const clear = tested.filter((target) => bestGain(paperTrial(target)) >= CLEAR_GAIN);
  const rest = tested.filter((target) => !clear.includes(target));
  const names = (some: TargetResult[]): string =>
    list.format(some.map((target) => labelOf(target).toLowerCase()));
  if (clear.length === 0)
    return 'When and how often students are active predicts none of the measures clearly better than the class average does.';
  const little = rest.length > 0 ? ` It says little about ${names(rest)}.` : '';
  return `When and how often students are active helps to predict ${names(clear)}.${little}`;
}

function testedView(target: TargetResult, edges: [number, number], longest: number): TestedView {
  const { label, meaning, paper } = TARGET_WORDS[target.name];
  const trial = paperTrial(target);
  const best = greatest(target.trials, bestGain) ?? trial;
  return {
    label,
    meaning,
    count: formatNumber(target.predicted),
    baseline: formatNumber(trial.baselineRmse),
    results: MODELS.map(({ model, ...look }) => ({
      ...look,
      rmse: formatNumber(trial[model].rmse),
      gain: formatGain(trial[model].gain),
      paper: formatGain(paper[model]),
      length: Math.round((100 * Math.max(0, trial[model].gain)) / longest),
    })),
    best: { ...best.setting, gain: formatGain(bestGain(best)) },
    histogram: gainHistogram(label, target.trials, edges),
  };
}

function gainCell(gain: number): ShadedCell {
  return { text: formatGain(gain), shade: shade(gain / STRONG_GAIN) };
}

function correlationCell({ rho, p, count }: Correlation): CorrelationCell {
  const isCrossed = p > SIGNIFICANCE;
  return {
    text: rho.toFixed(2).replace('-', '−'),
    detail: `${p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`}, ${count} students`,
    isCrossed,
    shade: shade(isCrossed ? 0 : rho),
  };
}

/** Blue above zero and orange below, and always pale enough for dark text. */
function shade(strength: number): string {
  const opacity = (0.55 * Math.min(1, Math.abs(strength))).toFixed(2);
  return `rgb(${strength > 0 ? '43 122 188' : '226 120 40'} / ${opacity})`;
}

function labelOf({ name }: TargetResult): string {
  return TARGET_WORDS[name].label;
}

function bestGain({ network, regression }: Trial): number {
  return Math.max(network.gain, regression.gain);
}

function isPaperSetting({ size, window, grouping }: EmbeddingSetting): boolean {
  return (
    size === PAPER_SETTING.size &&
    window === PAPER_SETTING.window &&
    grouping === PAPER_SETTING.grouping
  );
}

function paperTrial({ trials }: TargetResult): Trial {
  return trials.find(({ setting }) => isPaperSetting(setting)) as Trial;
}

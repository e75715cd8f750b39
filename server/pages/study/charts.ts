import * as Plot from '@observablehq/plot';
import { max, min, range } from 'd3-array';
import type { Trial } from '../../analysis/report/trials.ts';
import { plot } from '../charts/plot.ts';
import { formatGain, MODELS } from './words.ts';

/** In percent. Overfitted regressions lose without limit, so losses past the floor share a bar. */
const BIN = 5;
const FLOOR = -40;

/** The edges of one scale, in percent, that all of a report's histograms share. */
export function gainEdges(trials: Trial[]): [number, number] {
  const bins = trials.flatMap((trial) => MODELS.map(({ model }) => binOf(trial[model].gain)));
  return [Math.min(-10, min(bins) ?? 0), Math.max(20, (max(bins) ?? 0) + BIN)];
}

export function gainHistogram(
  label: string,
  trials: Trial[],
  [low, high]: [number, number],
): string {
  const bars = range(low, high, BIN).flatMap((from) =>
    MODELS.map(({ model, colour }, side) => ({
      x1: from + BIN * (0.08 + 0.42 * side),
      x2: from + BIN * (0.5 + 0.42 * side),
      count: trials.filter((trial) => binOf(trial[model].gain) === from).length,
      colour,
    })),
  );
  const step = high - low > 60 ? 20 : 10;
  return plot(`${label}: gains across the settings. The table of every setting has the figures.`, {
    width: 400,
    height: 170,
    marginTop: 22,
    marginLeft: 28,
    marginRight: 22,
    marginBottom: 26,
    x: {
      domain: [low, high],
      ticks: range(Math.ceil(low / step) * step, high + 1, step),
      tickFormat: (percent: number) => (percent === FLOOR ? 'worse' : formatGain(percent / 100)),
      tickSize: 0,
      tickPadding: 8,
      label: null,
    },
    y: { domain: [0, trials.length], ticks: [0, 10, 20], grid: true, tickSize: 0, label: null },
    color: { type: 'identity' },
    marks: [
      Plot.rectY(bars, { x1: 'x1', x2: 'x2', y: 'count', fill: 'colour' }),
      Plot.ruleY([0], { strokeOpacity: 0.5 }),
      Plot.ruleX([0], { strokeDasharray: '3 3' }),
      Plot.text(['baseline'], { x: 0, frameAnchor: 'top', dy: -16 }),
    ],
  });
}

function binOf(gain: number): number {
  return Math.max(FLOOR, BIN * Math.floor((100 * gain) / BIN));
}

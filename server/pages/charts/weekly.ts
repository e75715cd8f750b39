import * as Plot from '@observablehq/plot';
import { max, range } from 'd3-array';
import { plot, SERIES_COLOURS } from './plot.ts';
import type { Chart } from './plot.ts';

export interface WeeklyOptions {
  title: string;
  /** A label for each week. */
  weeks: string[];
  /** A value for each week. Null where it is not known. */
  series: { name: string; values: (number | null)[]; colour?: string }[];
  /** Bars stack. */
  kind: 'lines' | 'bars';
  /** The top of the scale, where the values have a natural ceiling. */
  top?: number;
  width?: number;
  height?: number;
}

const DASHES = ['', '6 4', '2 4', '10 3 2 3', '1 3'];
const MOST_TICKS = 5;

/** Counts over the weeks of a course. */
export function weeklyChart(options: WeeklyOptions): Chart {
  const { title, weeks, series, kind, top, width, height = 200 } = options;
  const legend = series.map(({ name, colour }, index) => ({
    name,
    colour: colour ?? SERIES_COLOURS[index] ?? 'currentColor',
    dash: kind === 'lines' ? DASHES[index] : undefined,
  }));
  const points = series.map(({ values }, index) =>
    values.map((value, week) => ({ week, value, colour: legend[index]?.colour })),
  );
  const highest = max(points.flat(), ({ value }) => value) ?? 0;
  const svg = plot(title, {
    width,
    height,
    marginTop: 10,
    marginLeft: 44,
    marginRight: 16,
    x: {
      type: kind === 'bars' ? 'band' : 'point',
      padding: 0.25,
      domain: range(weeks.length),
      ticks: range(0, weeks.length, Math.ceil(weeks.length / MOST_TICKS)),
      tickFormat: (week: number) => weeks[week],
      tickSize: 0,
      tickPadding: 8,
      label: null,
    },
    y: {
      domain: top !== undefined || highest === 0 ? [0, top || 1] : undefined,
      zero: true,
      grid: true,
      ticks: Math.max(1, Math.min(3, top ?? highest)),
      tickSize: 0,
      label: null,
    },
    color: { type: 'identity' },
    marks: [
      Plot.ruleY([0], { strokeOpacity: 0.5 }),
      kind === 'bars'
        ? Plot.barY(points.flat(), { x: 'week', y: 'value', fill: 'colour', stroke: 'white' })
        : points.map((line, index) => lineMarks(line, legend[index], series.length === 1)),
    ],
  });
  const rows = weeks.map((week, index) => [week, ...series.map((one) => one.values[index] ?? '–')]);
  const columns = ['Week of', ...series.map(({ name }) => name)];
  return { title, svg, legend: series.length > 1 ? legend : [], table: { columns, rows } };
}

function lineMarks(
  points: Plot.Data,
  look: Chart['legend'][number] | undefined,
  filled: boolean,
): Plot.Markish {
  const { colour, dash } = look ?? {};
  const at = { x: 'week', y: 'value' };
  return [
    filled ? Plot.areaY(points, { ...at, fill: colour, fillOpacity: 0.1 }) : null,
    Plot.lineY(points, {
      ...at,
      stroke: colour,
      strokeWidth: 2.25,
      strokeDasharray: dash,
    }),
    Plot.dot(points, { ...at, fill: colour, r: 2.5 }),
  ];
}

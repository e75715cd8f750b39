import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

/** What `parts/chart` draws. The table says all that the picture does. */
export interface Chart {
  title: string;
  svg: string;
  legend: { name: string; colour: string; dash?: string }[];
  table: { columns: string[]; rows: (string | number)[][] };
}

/** They follow the reader's contrast setting. */
export const SERIES_COLOURS = [1, 2, 3, 4, 5].map((index) => `var(--series-${index})`);

/** The width that suits half a page. A chart stretches to fill its card. */
const CHART_WIDTH = 440;

const { document } = parseHTML('<!doctype html><html></html>');

/**
 * Draws with Observable Plot, as one labelled picture with no inline style.
 * Plot's own titles and legends need such styles, so use a `Chart` for those.
 */
export function plot(label: string, options: Plot.PlotOptions): string {
  const { width = CHART_WIDTH } = options;
  const svg = Plot.plot({ height: 200, ...options, width, document });
  svg.querySelector('style')?.remove();
  for (const part of svg.querySelectorAll('[aria-label]')) part.removeAttribute('aria-label');
  svg.setAttribute('class', width > 1.3 * CHART_WIDTH ? 'chart wide' : 'chart');
  svg.setAttribute('role', 'img');
  svg.setAttribute('aria-label', label);
  return svg.outerHTML;
}

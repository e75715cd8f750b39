import ejs from 'ejs';

const MOST_WEEKS = 10;
const STEP = 9;
const BAR = 6;
const HEIGHT = 28;

/**
 * The latest weeks as small bars, with the numbers as its text. Drawn by hand, as a page has dozens.
 * Sparklines that are read together share a `top`, at which their bars stop.
 */
export function sparkline(what: string, weekly: readonly number[], top: number): string {
  const values = weekly.slice(-MOST_WEEKS);
  const bars = values.map((value, week) => {
    const height = value > 0 ? Math.max(5, Math.round(HEIGHT * Math.min(1, value / top))) : 1;
    const box = `x="${week * STEP}" y="${HEIGHT - height}" width="${BAR}" height="${height}"`;
    return `<rect ${box} ${value > 0 ? 'rx="1.5"' : 'class="none"'}/>`;
  });
  const label = ejs.escapeXML(`${what}, oldest week first: ${values.join(', ')}`);
  const size = `width="${values.length * STEP}" height="${HEIGHT}"`;
  return `<svg class="sparkline" ${size} role="img"><title>${label}</title>${bars.join('')}</svg>`;
}

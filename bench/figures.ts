/** One measured number, with its target if it has one. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  atLeast?: number;
  atMost?: number;
}

/** What one part of a benchmark measured. */
export interface Outcome {
  title: string;
  figures: Figure[];
}

export const UNFINISHED: Figure = { name: 'ran to its end', value: 0, unit: '', atLeast: 1 };

export function isMissed({ value, atLeast = -Infinity, atMost = Infinity }: Figure): boolean {
  return !(value >= atLeast && value <= atMost);
}

export async function timed<T>(
  work: () => T | Promise<T>,
): Promise<{ result: T; seconds: number }> {
  const start = performance.now();
  const result = await work();
  return { result, seconds: (performance.now() - start) / 1000 };
}

const number = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

function verdict(figure: Figure): string {
  const { atLeast, atMost } = figure;
  const bounds = [
    atLeast !== undefined && `at least ${number.format(atLeast)}`,
    atMost !== undefined && `at most ${number.format(atMost)}`,
  ].filter(Boolean);
  return bounds.length === 0 ? '' : `${isMissed(figure) ? 'MISSED' : 'met'}: ${bounds.join(', ')}`;
}

export function tableOf({ title, figures }: Outcome): string {
  const width = Math.max(...figures.map(({ name }) => name.length));
  const rows = figures.map((figure) => {
    const value = `${number.format(figure.value).padStart(10)} ${figure.unit.padEnd(10)}`;
    return `  ${figure.name.padEnd(width)} ${value} ${verdict(figure)}`.trimEnd();
  });
  return ['', title, ...rows].join('\n');
}

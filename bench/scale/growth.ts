import type { Figure } from '../figures.ts';

const MOST_GROWTH = 12;

export interface Cost {
  seconds: number;
  megabytes?: number;
}

/** Figures for one piece of work at three sizes, of which the last is ten times the second. */
export function growth(name: string, sizes: string[], costs: Cost[]): Figure[] {
  const [usual, large] = costs.slice(-2) as [Cost, Cost];
  const ratio = (what: string, value: number): Figure => ({
    name: `${name}: ${what} at ten times the input`,
    value,
    unit: 'x',
    atMost: MOST_GROWTH,
  });
  return [
    ...costs.map(({ seconds }, index) => ({
      name: `${name}, ${sizes[index]!}`,
      value: seconds,
      unit: 's',
    })),
    ratio('time', large.seconds / usual.seconds),
    ...(usual.megabytes && large.megabytes
      ? [
          { name: `${name}, ${sizes.at(-1)!}: peak memory`, value: large.megabytes, unit: 'MB' },
          ratio('memory', large.megabytes / usual.megabytes),
        ]
      : []),
  ];
}

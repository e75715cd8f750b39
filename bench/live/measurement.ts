import { zip } from 'd3-array';
import type { Figure } from '../figures.ts';
import { BASELINE } from '../support/baseline.ts';

/** A figure of one version. Its targets bind only the present one. */
export interface Measurement extends Figure {
  /** The baseline's value must be at least this many times the present one. */
  timesLess?: number;
}

export function sideBySide(before: Measurement[], now: Measurement[]): Figure[] {
  return zip(before, now).flatMap(([old, present]) => {
    const { timesLess, name, ...figure } = present!;
    const ratio = old!.value / figure.value;
    return [
      { name: `${name}, ${BASELINE}`, value: old!.value, unit: figure.unit },
      { name: `${name}, now`, ...figure },
      ...(timesLess
        ? [{ name: `${name}, gain`, value: ratio, unit: 'x', atLeast: timesLess }]
        : []),
    ];
  });
}

import { quantileSorted, sort } from 'd3-array';
import type { StudentResult } from '../../analysis/score.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { SOCIALITY_LABELS } from '../format/labels.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';

interface Measure {
  label: string;
  valueOf: (result: StudentResult) => number | null;
}

const MEASURES: Measure[] = [
  ...Object.entries(SOCIALITY_LABELS).map(([metric, label]): Measure => ({
    label,
    valueOf: ({ sociality }) => sociality[metric as keyof typeof sociality],
  })),
  { label: 'Engagement points', valueOf: ({ points }) => points },
];

/** One of a student's figures beside the class's. */
export interface Comparison {
  label: string;
  /** Null when there is nothing to measure. */
  value: number | null;
  median: number;
  /** Percentages along the strip. The band is the middle half of the class. */
  strip: { value: number; median: number; bandFrom: number; bandTo: number };
}

const classValuesOf = memo((_scope: Scope) => new Map<Measure, number[]>());

/** The class is as much of it as the reader may see. */
export function compareWithClass({ scope, results }: Staff, studentId: Id): Comparison[] {
  return MEASURES.map((measure) => {
    const valueFor = (id: Id): number | null => {
      const result = results.get(id);
      return result ? measure.valueOf(result) : null;
    };
    const values =
      classValuesOf(scope).get(measure) ??
      sort(scope.students.flatMap(({ id }) => valueFor(id) ?? []));
    classValuesOf(scope).set(measure, values);

    const at = (share: number): number => quantileSorted(values, share) ?? 0;
    const value = valueFor(studentId);
    // A few prolific students would otherwise squeeze everyone else into a corner.
    const end = Math.max(1, at(0.95), value ?? 0);
    const along = (figure: number): number => Math.round((100 * figure) / end);
    const strip = {
      value: along(value ?? 0),
      median: along(at(0.5)),
      bandFrom: along(at(0.25)),
      bandTo: along(at(0.75)),
    };
    return { label: measure.label, value, median: at(0.5), strip };
  });
}

import { quantileSorted, sort } from 'd3-array';
import { summaryOf } from '../../actions/published/load.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { SOCIALITY_MEASURES } from '../participation/measures.ts';
import type { StudentMeasure } from '../participation/measures.ts';
import type { Scope } from '../scope/scope.ts';

const MEASURES: StudentMeasure[] = [
  { label: 'Posts', valueOf: ({ participation }) => participation.posts },
  ...SOCIALITY_MEASURES,
  { label: 'Engagement points', valueOf: ({ points }) => points },
];

const NEARLY_EVERYONE = 0.85;

/** One of a student's figures beside the class's. */
export interface Comparison {
  label: string;
  /** Null when there is nothing to measure. */
  value: number | null;
  median: number;
  /** It is 0 for nearly everyone, as the measures of other work are where a class only discusses. */
  isRare: boolean;
  /** Percentages along the strip. The band is the middle half of the class. */
  strip: { value: number; median: number; bandFrom: number; bandTo: number };
}

/** For each measure, in order. */
const classValuesOf = memo(({ students, summaries }: Scope) =>
  MEASURES.map(({ valueOf }) =>
    sort(students.flatMap(({ id }) => valueOf(summaryOf(summaries, id)) ?? [])),
  ),
);

/** The class is as much of it as the reader may see. */
export function compareWithClass(scope: Scope, studentId: Id): Comparison[] {
  return MEASURES.map((measure, index) => {
    const values = classValuesOf(scope)[index] ?? [];
    const at = (share: number): number => quantileSorted(values, share) ?? 0;
    const value = measure.valueOf(summaryOf(scope.summaries, studentId));
    // A few prolific students would otherwise squeeze everyone else into a corner.
    const end = Math.max(1, at(0.95), value ?? 0);
    const along = (figure: number): number => Math.round((100 * figure) / end);
    const strip = {
      value: along(value ?? 0),
      median: along(at(0.5)),
      bandFrom: along(at(0.25)),
      bandTo: along(at(0.75)),
    };
    return {
      label: measure.label,
      value,
      median: at(0.5),
      isRare: at(NEARLY_EVERYONE) === 0,
      strip,
    };
  });
}

import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Grades } from '../../course/grades.ts';
import type { Id } from '../../course/record.ts';
import { measureSociality } from '../sociality.ts';
import type { Sociality } from '../sociality.ts';

export type TargetName = keyof Sociality | keyof Grades;

/** What the study tries to predict. A student with no value is absent. */
export interface Target {
  name: TargetName;
  values: Map<Id, number>;
}

const SOCIALITY_TARGETS = [
  'medianAssetPopularity',
  'totalAssetPopularity',
  'assetsAuthored',
  'peerAssetsVisited',
] as const;
const GRADE_TARGETS = ['finalScore', 'gradeGain'] as const;

export function targetsOf(course: Course, grades: Map<Id, Grades> | null): Target[] {
  const collect = <Name extends TargetName>(
    name: Name,
    source: Map<Id, Record<Name, number | null>>,
  ): Target => ({
    name,
    values: new Map(
      studentsOf(course).flatMap(({ id }) => {
        const value = source.get(id)?.[name] ?? null;
        return value === null ? [] : [[id, value]];
      }),
    ),
  });
  const sociality = measureSociality(course);
  return [
    ...SOCIALITY_TARGETS.map((name) => collect(name, sociality)),
    ...(grades ? GRADE_TARGETS.map((name) => collect(name, grades)) : []),
  ];
}

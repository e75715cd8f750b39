import { courseAt } from '../course/course.ts';
import type { Course } from '../course/course.ts';
import type { CourseRecord } from '../course/record.ts';
import type { Time } from '../course/time.ts';
import { fit } from './fit.ts';
import type { Models } from './fit.ts';
import { score } from './score.ts';
import type { PreviousResults, Snapshot } from './score.ts';
import { survey } from './survey.ts';
import type { Survey } from './survey.ts';
import { SHIPPED_WEIGHTS } from './weights.ts';

export interface AnalysisInput {
  record: CourseRecord;
  asOf: Time;
  /** Null to learn them anew. */
  models: Models | null;
  /** Unused when the models are learned anew, so that a new classifier reaches every note. */
  previous?: PreviousResults;
}

export interface Analysis {
  course: Course;
  snapshot: Snapshot;
  /** Null when the given models were used. */
  learned: { models: Models; survey: Survey } | null;
}

/** The whole analysis that a job makes. */
export function analyse({ record, asOf, models: given, previous }: AnalysisInput): Analysis {
  // Each step has a course of its own, so that what it works out is freed before the next.
  const cut = (): Course => courseAt(record, asOf);
  const models = given ?? fit(cut(), SHIPPED_WEIGHTS);
  const learned = given ? null : { models, survey: survey(cut(), models, SHIPPED_WEIGHTS) };
  const course = cut();
  return { course, snapshot: score(course, models, given ? previous : undefined), learned };
}

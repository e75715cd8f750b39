import type { AudienceRule, Id } from '../course/record.ts';
import type { CanvasClient } from './client.ts';

/** All that it takes to ask Canvas about one course. */
export interface CourseSource {
  client: CanvasClient;
  courseId: Id;
}

/** When someone may take part. */
export type Opening = Omit<AudienceRule, 'to'>;

export function keyOfOpening({ opensAt, closesAt }: Opening): string {
  return `${String(opensAt)} ${String(closesAt)}`;
}

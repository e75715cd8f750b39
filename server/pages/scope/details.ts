import { range } from 'd3-array';
import type { GenerationSource } from '../../actions/published/generation.ts';
import { loadDetails } from '../../actions/published/load.ts';
import type { StudentDetail } from '../../analysis/score.ts';
import type { Id } from '../../course/record.ts';

/** Few enough that reading them does not hold up other requests. */
const STUDENTS_AT_ONCE = 400;

/** Some fields of any number of students. */
export async function loadManyDetails<Name extends keyof StudentDetail>(
  source: GenerationSource,
  studentIds: Iterable<Id>,
  fieldNames: readonly Name[],
): Promise<Map<Id, Pick<StudentDetail, Name>>> {
  const ids = [...new Set(studentIds)];
  const details = new Map<Id, Pick<StudentDetail, Name>>();
  for (const start of range(0, ids.length, STUDENTS_AT_ONCE)) {
    const some = ids.slice(start, start + STUDENTS_AT_ONCE);
    for (const [id, detail] of await loadDetails(source, some, [...fieldNames]))
      details.set(id, detail);
  }
  return details;
}

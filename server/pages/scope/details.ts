import type { GenerationSource } from '../../actions/published/generation.ts';
import { loadDetails } from '../../actions/published/load.ts';
import type { StudentDetail } from '../../analysis/score.ts';
import { chunksOf } from '../../course/chunks.ts';
import type { Id } from '../../course/record.ts';

/** Few enough that reading them does not hold up other requests. */
const STUDENTS_AT_ONCE = 400;

/** Some fields of any number of students. */
export async function loadManyDetails<Name extends keyof StudentDetail>(
  source: GenerationSource,
  studentIds: Iterable<Id>,
  fieldNames: readonly Name[],
): Promise<Map<Id, Pick<StudentDetail, Name>>> {
  const details = new Map<Id, Pick<StudentDetail, Name>>();
  for (const some of chunksOf([...new Set(studentIds)], STUDENTS_AT_ONCE)) {
    for (const [id, detail] of await loadDetails(source, some, [...fieldNames]))
      details.set(id, detail);
  }
  return details;
}

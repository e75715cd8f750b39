// What pages read of the discussions. Each is empty before the first analysis.
import { toRows } from '../../analysis/columns.ts';
import type { Columns } from '../../analysis/columns.ts';
import type { StudentPosts, StudentTally } from '../../analysis/discussions.ts';
import type { AskedQuestion } from '../../analysis/questions.ts';
import { memo } from '../../course/memo.ts';
import type { Id } from '../../course/record.ts';
import { Questions, TalliedPosts, Tallies } from '../../store/rebuildable/discussions.ts';
import { readPublished } from './generation.ts';
import type { GenerationSource } from './generation.ts';

/** A stored row outlives its generation, so a past discussion is unpacked once. */
const byStudent = memo(
  <Row extends { studentId: Id }>(columns: Columns<Row>): ReadonlyMap<Id, Row> =>
    new Map(toRows(columns).map((row) => [row.studentId, row])),
);

/** By student. */
export async function loadTallies(
  source: GenerationSource,
  discussionId: Id,
): Promise<ReadonlyMap<Id, StudentTally>> {
  const rows = await readPublished(source, ({ reader }) => reader.rows(Tallies, [discussionId]));
  const row = rows?.get(discussionId);
  return row ? byStudent<StudentTally>(row.tallies) : new Map<Id, never>();
}

/** By student, for those who wrote in it. */
export async function loadTalliedPosts(
  source: GenerationSource,
  discussionId: Id,
): Promise<ReadonlyMap<Id, StudentPosts>> {
  const rows = await readPublished(source, ({ reader }) =>
    reader.rows(TalliedPosts, [discussionId]),
  );
  const row = rows?.get(discussionId);
  return row ? byStudent<StudentPosts>(row.posts) : new Map<Id, never>();
}

export async function loadQuestions(source: GenerationSource): Promise<AskedQuestion[]> {
  return (await readPublished(source, ({ reader }) => reader.only(Questions)))?.questions ?? [];
}

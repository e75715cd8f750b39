import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import { chunksOf } from '../../course/chunks.ts';
import type { Id } from '../../course/record.ts';
import type { ConfirmContext } from '../published/confirm.ts';
import { glanceFor } from '../student/glance.ts';

/** Few enough that parsing the threads on their cards does not hold up other requests. */
const STUDENTS_PER_LOAD = 25;

/** The cards of many students, each as their own page would show them. */
export async function currentCards(
  context: ConfirmContext,
  studentIds: Id[],
): Promise<Map<Id, Card[]>> {
  const cards = new Map<Id, Card[]>();
  for (const ids of chunksOf(studentIds, STUDENTS_PER_LOAD)) {
    const { config, stored, now, patience } = context;
    const glances = await Promise.all(
      ids.map((studentId) => glanceFor({ config, stored, now, patience, studentId })),
    );
    ids.forEach((id, index) => cards.set(id, glances[index]?.cards ?? []));
  }
  return cards;
}

import type { CanvasReading } from '../../canvas/reading.ts';
import { emptyFacts } from '../../course/record.ts';
import { onlyPermitted } from '../../course/redaction.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findObserved, saveObserved } from '../../store/observed/attendance.ts';
import { factRows } from '../../store/rebuildable/facts.ts';
import { discardUnpublished, Publication } from '../../store/rebuildable/publication.ts';
import { memoryRows } from '../../store/rebuildable/reading.ts';
import type { School } from '../../store/schools.ts';
import { deleteReports } from '../../store/study-reports.ts';
import { choicesOf } from '../sync/choices.ts';

/** Deletes all that is rebuildable but `kept`. False if the course has passed to another job. */
export async function withdrawResults(
  held: StoredCourse,
  kept: CanvasReading | null,
): Promise<boolean> {
  const { key, generation, work } = held;
  if (generation) {
    const publication = await Publication.begin(held);
    await publication.replaceAll(kept ? [...factRows(kept.facts), ...memoryRows(kept.memory)] : []);
    const { workloads, figures, ...rest } = generation;
    const unscored = { ...rest, changedAt: Date.now(), scoredAt: null, edits: work.edits };
    if (!(await publication.publish(unscored))) return false;
  } else await discardUnpublished(held);
  await deleteReports({ courseKey: key });
  return true;
}

/** Honours the school's switches in a course that cannot be scored again under them. */
export async function withdrawUnscorable(school: School, held: StoredCourse): Promise<void> {
  const observed = await findObserved(held.key);
  const permitted = onlyPermitted({ ...emptyFacts(), ...observed }, choicesOf(school, held));
  await saveObserved(held, observed, permitted);
  await withdrawResults(held, null);
}

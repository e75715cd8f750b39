import type { Workload } from '../../analysis/workload.ts';
import type { Id } from '../../course/record.ts';
import type { CourseSettings } from '../../course/settings.ts';
import type { Generation, StoredCourse } from '../courses.ts';
import { boolean, listOf, number, optional, record, text, texts } from '../fields.ts';
import { digestOf, idOf, rebuildable, rowsFor } from './collection.ts';
import type { RowSet } from './collection.ts';
import { calendarField } from './results.ts';

type WorkloadRow = Workload & {
  /** A digest of the settings that `unfinished` was counted under. */
  requirements: string;
};

/** Keyed by digest, so that the course's own document leads to a row without the contents. */
const Workloads = rebuildable<WorkloadRow>('workloads', {
  requirements: text,
  unfinished: listOf(
    record({
      until: optional(number),
      count: optional(number),
      isRequired: boolean,
      isPartlyRead: boolean,
    }),
  ),
  flagged: listOf(
    record({
      id: text,
      flags: listOf(record({ kind: text })),
      participation: record({ lastExchangeAt: optional(number) }),
    }),
  ),
  waiting: listOf(record({ until: optional(number), threadIds: texts })),
  calendar: calendarField,
});

function requirementsIn(settings: CourseSettings): string {
  return digestOf([settings.requirementRule, settings.ownRequirements, settings.excludedTopicIds]);
}

export function workloadRows(
  workloads: (Workload & { staffIds: Id[] })[],
  settings: CourseSettings,
): { rows: RowSet; keys: Generation['workloads'] } {
  const requirements = requirementsIn(settings);
  const keyed = workloads
    .map((workload) => ({ ...workload, requirements }))
    .map((row) => ({ ...row, id: digestOf(row) }));
  return {
    rows: rowsFor(Workloads, keyed, idOf),
    keys: keyed.map(({ id, staffIds }) => ({ key: id, staffIds })),
  };
}

/** Null if they have none, or newer results have just replaced it. */
export async function findWorkload(
  { key: courseKey, generation, settings }: StoredCourse,
  staffId: Id,
): Promise<Workload | null> {
  const key = generation?.workloads?.find(({ staffIds }) => staffIds.includes(staffId))?.key;
  const row = key && (await Workloads.model.collection.findOne<WorkloadRow>({ courseKey, key }));
  if (!row) return null;
  // The course's own pages follow a new requirement at once, and its rescore is on the way.
  return row.requirements === requirementsIn(settings) ? row : { ...row, unfinished: [] };
}

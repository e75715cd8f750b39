import type { Id } from '../../course/record.ts';
import { text } from '../fields.ts';
import { courseCollection } from '../owned.ts';

const StaffFilters = courseCollection<{ courseKey: string; staffId: Id; value: string }>(
  'staffFilters',
  { staffId: text, value: text },
  [[{ courseKey: 1, staffId: 1 }, { unique: true }]],
);

/** The section or group that a staff member last chose, or '' for everyone. */
export async function findFilter(courseKey: string, staffId: Id): Promise<string> {
  return (await StaffFilters.findOne({ courseKey, staffId }).lean())?.value ?? '';
}

export async function saveFilter(courseKey: string, staffId: Id, value: string): Promise<void> {
  await StaffFilters.updateOne({ courseKey, staffId }, { value }, { upsert: true });
}

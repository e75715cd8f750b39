import type { Id } from '../../course/record.ts';
import { listNoteDrafts } from '../../store/entered/drafts.ts';
import { writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';

/** The notes that the reader has begun, by student. Someone who acts as them sees none. */
export async function loadNoteDrafts(staff: Staff): Promise<Map<Id, string>> {
  return staff.session.readOnly ? new Map() : listNoteDrafts(writerOf(staff));
}

// A merge moves enrolments to the surviving account with their ids, or marks them deleted and says
// where the user went. Splitting the accounts again moves them back.
import type { EnrolmentRow } from '../../canvas/enrolments.ts';
import { isCanvasError } from '../../canvas/errors.ts';
import { lookUpGrantor } from '../../canvas/identities.ts';
import type { Merge } from '../../course/merges.ts';
import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import { moveStaff } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { moveDraftRecipients } from '../../store/entered/drafts.ts';
import { isErased, listErasedIds, markErased } from '../../store/entered/erasures.ts';
import { moveGoalCorrections } from '../../store/entered/goal-corrections.ts';
import { moveQueueItem } from '../../store/entered/queue.ts';
import { findPreferences, savePreferences } from '../../store/entered/student-choices.ts';
import { moveGrant } from '../../store/grants.ts';
import { queueErasure } from '../../store/jobs.ts';
import { OBSERVED_FACTS } from '../../store/observed/attendance.ts';
import {
  findEnrolmentOwners,
  forgetMerge,
  listMerges,
  saveEnrolmentOwners,
  saveMerge,
} from '../../store/observed/merges.ts';
import { moveOwnedRows } from '../../store/owned.ts';
import { fingerprint } from '../../store/secrets.ts';
import { deleteSessionsOf } from '../../store/sessions.ts';
import { requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { canvasFor, hasGrant, revokeGrant } from '../connection/canvas-access.ts';
import { deleteStudentRows, erasureOf } from '../records/erase.ts';
import { coursesWith } from '../records/find-student.ts';
import { isSyncing } from '../records/lifetime.ts';

/**
 * Holds today's enrolments against the last ones, and has what Kith keeps follow each person. True
 * if the course's merges have changed. Every step can be repeated, and the evidence is replaced last.
 */
export async function followMerges(
  config: Config,
  held: StoredCourse,
  rows: EnrolmentRow[],
  knownIds: Id[],
): Promise<boolean> {
  const [owners, merges] = await Promise.all([findEnrolmentOwners(held.key), listMerges(held.key)]);
  const hashOf = (userId: Id): string => fingerprint(`${held.key} ${userId}`).slice(0, 16);
  const changed = rows.flatMap(({ id, user_id: userId }) =>
    id === null || owners[id] === hashOf(userId) ? [] : { id, userId },
  );
  const moved = changed.filter(({ id }) => id in owners);
  const left = rows.flatMap(({ user_id: fromId, user }) =>
    user?.merged_into_user_id ? { fromId, intoId: user.merged_into_user_id } : [],
  );
  const present = new Set(
    rows
      .filter((row) => row.enrollment_state !== 'deleted' && !row.user?.merged_into_user_id)
      .map((row) => row.user_id),
  );

  const found = new Map<Id, Id>();
  if (moved.length + left.length > 0) {
    const ids = [...knownIds, ...(await listErasedIds(held.schoolId))];
    const byHash = new Map(ids.map((id) => [hashOf(id), id]));
    for (const { fromId, intoId } of left) if (ids.includes(fromId)) found.set(fromId, intoId);
    for (const { id, userId } of moved) {
      const fromId = byHash.get(owners[id] ?? '');
      if (fromId && !present.has(fromId)) found.set(fromId, userId);
    }
    for (const { fromId } of merges) found.delete(fromId);
  }
  const undone = merges.filter(({ fromId }) => present.has(fromId));
  for (const [fromId, intoId] of found) {
    const isSplit = undone.some((merge) => merge.fromId === intoId);
    await follow(config, held, { fromId, intoId }, isSplit);
  }
  for (const merge of undone) await forgetMerge(held.key, merge);
  if (changed.length > 0) {
    const now = Object.fromEntries(changed.map(({ id, userId }) => [id, hashOf(userId)]));
    await saveEnrolmentOwners(held.key, { ...owners, ...now });
  }
  return found.size + undone.length > 0;
}

async function follow(
  config: Config,
  held: StoredCourse,
  merge: Merge,
  isSplit: boolean,
): Promise<void> {
  const { schoolId } = held;
  await followGrant(config, held, merge);
  await followErasure(schoolId, merge);
  // A course that still syncs finds the merge for itself.
  const unsynced = (isSplit ? [] : await coursesWith(schoolId, merge.fromId)).filter(
    (each) =>
      each.key !== held.key && (each.connection?.dead !== false || !isSyncing(each, Date.now())),
  );
  for (const stored of unsynced) {
    await moveRows(stored, merge);
    await requestWork(stored.key, 'rescore');
  }
  await moveRows(held, merge);
}

/** Where either account is erased, both are. Staff access that has been restored stays so. */
async function followErasure(schoolId: string, { fromId, intoId }: Merge): Promise<void> {
  const ids = [fromId, intoId];
  const erasedIds = await listErasedIds(schoolId);
  const [kept, ...others] = ids.filter((id) => !erasedIds.has(id));
  if (!kept || others.length > 0) return;
  const lockedOutIds = await listErasedIds(schoolId, ids);
  // An erasure ends the school's running jobs, so it has its own. The mark is for this one.
  await queueErasure(erasureOf(schoolId, { kind: 'student', studentId: kept }, null));
  await markErased(schoolId, kept, { staffRestored: !ids.some((id) => lockedOutIds.has(id)) });
}

/** The facts, observed ones too, follow when they are next published. */
async function moveRows({ key, schoolId, canvasId }: StoredCourse, merge: Merge): Promise<void> {
  const { fromId, intoId } = merge;
  await deleteSessionsOf(key, fromId);
  // The erasure of the old account would not find what had moved to the other.
  if (await isErased(schoolId, intoId)) await deleteStudentRows([key], fromId);
  const { optedOut } = await findPreferences({ courseKey: key, studentId: fromId });
  if (optedOut) await savePreferences({ courseKey: key, studentId: intoId }, { optedOut });
  await moveGoalCorrections(key, merge);
  await moveQueueItem(key, merge);
  await moveDraftRecipients(key, merge);
  await moveOwnedRows(key, merge, OBSERVED_FACTS);
  await saveMerge(key, merge);
  const entry = { schoolId, courseId: canvasId, actorId: null, subjectId: intoId };
  await audit({ ...entry, action: 'merge', detail: `was user ${fromId}` });
}

/** A token goes only to the user as whom Canvas says that it now acts. */
async function followGrant(config: Config, held: StoredCourse, merge: Merge): Promise<void> {
  const { schoolId, canvasId } = held;
  const { fromId, intoId } = merge;
  if (!(await hasGrant(schoolId, fromId))) return;
  try {
    const canvas = await canvasFor(config, schoolId, fromId);
    if ((await lookUpGrantor(canvas, canvasId)) !== intoId) return;
  } catch (error) {
    if (isCanvasError(error, 'reconnect', 'forbidden')) return;
    throw error;
  }
  await moveStaff(schoolId, merge);
  if (!(await moveGrant({ schoolId, userId: fromId }, intoId)))
    await revokeGrant(config, schoolId, fromId);
}

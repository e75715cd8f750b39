import { once } from 'node:events';
import type { CanvasClient } from '../../canvas/client.ts';
import { CanvasError } from '../../canvas/errors.ts';
import { lookUpUser, readLegacyIds } from '../../canvas/identities.ts';
import type { LtiIds } from '../../canvas/identities.ts';
import { chunksOf } from '../../course/chunks.ts';
import type { Id } from '../../course/record.ts';
import { SECOND } from '../../course/time.ts';
import { LaunchError } from '../../lti/launch-error.ts';
import { audit } from '../../store/audit.ts';
import { batched } from '../../store/batched.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isErased, listErasedIds } from '../../store/entered/erasures.ts';
import { findGrant } from '../../store/grants.ts';
import { findIdentity, saveLegacyIds, saveSubject } from '../../store/observed/identities.ts';
import { requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';
import { canvasFor } from '../connection/canvas-access.ts';

/** A launch's signed ids, and the user id that its custom field claims for them. */
export interface IdentityClaim extends LtiIds {
  userId: Id;
}

/** How long a first launch waits for Canvas. */
const PATIENCE = 5 * SECOND;
const USERS_PER_REQUEST = 100;

/**
 * Whether Canvas has borne the claim out, now or earlier. False if it cannot be asked or does not
 * know. Throws if it names someone else.
 */
export async function confirmIdentity(
  config: Config,
  stored: StoredCourse,
  claim: IdentityClaim,
): Promise<boolean> {
  const { userId, subject, legacyId } = claim;
  const known = await findIdentity({ courseKey: stored.key, studentId: userId });
  if (known?.subject === subject) return true;

  const isKnown =
    (legacyId !== null && known?.legacyId === legacyId) ||
    (await findGrant({ schoolId: stored.schoolId, userId }))?.subject === subject;
  const trueId = isKnown ? userId : await askCanvas(config, stored, claim);
  if (trueId === null) return false;
  if (trueId !== userId) return refuseClaim(stored, claim, trueId);
  await keepIdentity(stored, claim, known?.subject);
  return true;
}

export async function refuseClaim(
  { schoolId, canvasId: courseId }: StoredCourse,
  { userId }: IdentityClaim,
  trueId: Id,
): Promise<never> {
  await audit({ schoolId, courseId, action: 'false-id', actorId: trueId, subjectId: userId });
  throw new LaunchError('identity');
}

async function keepIdentity(
  { key, schoolId, canvasId: courseId }: StoredCourse,
  { userId, subject }: IdentityClaim,
  formerSubject: string | undefined,
): Promise<void> {
  if (await isErased(schoolId, userId)) return;
  const formerId = (await saveSubject({ courseKey: key, studentId: userId }, subject)) ?? userId;
  if (formerId === userId && formerSubject === undefined) return;
  await audit({ schoolId, courseId, action: 'new-id', actorId: userId, subjectId: formerId });
  // Accounts have been merged or split, which the roster will show.
  await requestWork(key, 'routine');
}

interface IdentityQuestion {
  config: Config;
  stored: StoredCourse;
  grantorId: Id;
  claim: IdentityClaim;
}

async function askCanvas(
  config: Config,
  stored: StoredCourse,
  claim: IdentityClaim,
): Promise<Id | null> {
  if (!stored.connection) return null;
  const question = { config, stored, grantorId: stored.connection.userId, claim };
  return (await askTogether(stored.key, [question])).get(claim) ?? null;
}

/** A class that comes for the first time shares its requests, and the token's allowance. */
const askTogether = batched(async (courseKey, questions: IdentityQuestion[]) => {
  const answers = new Map<IdentityClaim, Id | null>();
  const [first] = questions;
  if (!first) return answers;
  const { config, stored, grantorId } = first;
  const signal = AbortSignal.timeout(PATIENCE);
  const ask = async (): Promise<void> => {
    const canvas = await canvasFor(config, stored.schoolId, grantorId, { signal });
    const claims = questions.map(({ claim }) => claim);
    await answer(canvas, stored.canvasId, claims, answers);
  };
  // The signal does not cut a token's renewal short.
  await Promise.race([ask(), once(signal, 'abort')]).catch((error: unknown) => {
    if (!(error instanceof UserError || signal.aborted)) throw error;
    log.warn({ course: courseKey, err: error }, 'Canvas did not say who launched');
  });
  return answers;
});

/** Fills `answers` as they come, so that those who were answered in time get in. */
async function answer(
  canvas: CanvasClient,
  courseId: Id,
  claims: IdentityClaim[],
  answers: Map<IdentityClaim, Id | null>,
): Promise<void> {
  const ids = [...new Set(claims.map(({ userId }) => userId))];
  const lists = await Promise.all(
    chunksOf(ids, USERS_PER_REQUEST).map((some) => readLegacyIds(canvas, courseId, some)),
  );
  const listed = new Map(lists.flatMap((list) => [...list]));
  await Promise.all(
    claims.map(async (claim) => {
      const isListed = listed.get(claim.userId) === claim.legacyId;
      answers.set(claim, isListed ? claim.userId : await lookUpUser(canvas, courseId, claim));
    }),
  );
}

/** Learns the class's ids ahead, so that first launches neither wait for Canvas nor need it. */
export async function learnIdentities(canvas: CanvasClient, stored: StoredCourse): Promise<void> {
  try {
    const legacyIds = await readLegacyIds(canvas, stored.canvasId);
    for (const id of await listErasedIds(stored.schoolId)) legacyIds.delete(id);
    await saveLegacyIds(stored.key, legacyIds);
  } catch (error) {
    if (!(error instanceof CanvasError)) throw error;
    log.warn({ course: stored.key, err: error }, "Canvas did not list the class's LTI ids");
  }
}

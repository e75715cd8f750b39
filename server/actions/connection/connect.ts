import { createCanvasClient } from '../../canvas/client.ts';
import { seesWholeCourse } from '../../canvas/course-details.ts';
import { CanvasError, isCanvasError } from '../../canvas/errors.ts';
import { lookUpCourse, lookUpUser } from '../../canvas/identities.ts';
import { authorizeUrl, exchangeCode } from '../../canvas/oauth.ts';
import { missingScopes, scopesFor } from '../../canvas/scopes.ts';
import { MINUTE } from '../../course/time.ts';
import { LaunchError } from '../../lti/launch-error.ts';
import { connectCourse, correctCanvasId, markScopesLacking } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { findGrant, saveGrant } from '../../store/grants.ts';
import type { Grant } from '../../store/grants.ts';
import type { School } from '../../store/schools.ts';
import { seal } from '../../store/secrets.ts';
import type { Session } from '../../store/sessions.ts';
import { ticketBook } from '../../store/tickets.ts';
import { requestWork } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { refuseClaim } from '../access/identity.ts';
import { apiKeyOf, canvasFor, oauthRedirectUri, revokeInCanvas } from './canvas-access.ts';

/** What Kith remembers while a staff member is on Canvas's consent page. */
export interface Consent {
  session: Session;
  scopes: string[];
  /** Whether the token is to sync the course, or only to send its owner's messages. */
  syncs: boolean;
  /** The page to come back to. */
  path: string;
}

export const consents = ticketBook<Consent>('consent', 30 * MINUTE);

/** The address of Canvas's consent page, on the host where the person is logged in. */
export async function askConsent(
  config: Config,
  school: School,
  request: Omit<Consent, 'scopes'>,
  scopes = scopesFor(school.switches),
): Promise<string> {
  const { clientId } = await apiKeyOf(config, school);
  const state = await consents.issue({ ...request, scopes });
  const key = { origin: request.session.canvasOrigin, clientId };
  return authorizeUrl(key, { redirectUri: oauthRedirectUri(config), state, scopes });
}

/** Keeps the tokens only if whoever consented in Canvas is the person who launched. */
export async function acceptConsent(
  config: Config,
  school: School,
  course: StoredCourse,
  { session, scopes }: Consent,
  code: string,
): Promise<void> {
  const key = await apiKeyOf(config, school);
  const given = await exchangeCode(key, { code, redirectUri: oauthRedirectUri(config) });
  const grant: Grant = {
    schoolId: school.id,
    userId: session.userId,
    subject: session.subject,
    accessToken: await seal(config, given.accessToken),
    refreshToken: await seal(config, given.refreshToken),
    expiresAt: given.expiresAt,
    scopes,
  };
  try {
    if (given.masquerading || !given.userIds.includes(session.userId)) {
      throw new UserError(
        'Someone else is now logged in to Canvas in this browser, so Kith kept nothing. ' +
          'Log in as yourself and open Kith again.',
      );
    }
    if (session.unconfirmed) await confirmWithToken(key.origin, given.accessToken, course, session);
  } catch (error) {
    await revokeInCanvas(config, grant);
    throw error;
  }
  const replaced = await saveGrant(grant);
  await markScopesLacking(grant, missingScopes(scopes, school.switches).length > 0);
  if (replaced) await revokeInCanvas(config, replaced);
}

/** A consent page's address can be passed on, so the consent alone does not show who launched. */
async function confirmWithToken(
  origin: string,
  token: string,
  course: StoredCourse,
  session: Session,
): Promise<void> {
  const canvas = createCanvasClient({
    origin,
    signal: AbortSignal.timeout(MINUTE / 2),
    tokens: { current: () => token, renew: () => Promise.reject(new CanvasError('key')) },
  });
  const trueId = await lookUpUser(canvas, course.canvasId, session);
  if (trueId === null) {
    throw new UserError(
      'Canvas does not list the person who opened Kith in this course, so Kith kept nothing.',
    );
  }
  if (trueId !== session.userId) await refuseClaim(course, session, trueId);
}

/** The scopes that the course's token lacks, because it is older than they are. */
export async function scopesToRenew(
  school: School,
  { connection }: StoredCourse,
): Promise<string[]> {
  const grant = connection && (await findGrant({ schoolId: school.id, userId: connection.userId }));
  return grant ? missingScopes(grant.scopes, school.switches) : [];
}

/** Has this staff member's token sync the course from now on. False if they must consent first. */
export async function connect(
  config: Config,
  school: School,
  course: StoredCourse,
  { userId, unconfirmed }: Session,
  scopes = scopesFor(school.switches),
): Promise<boolean> {
  if (unconfirmed) return false;
  const grant = await findGrant({ schoolId: school.id, userId });
  if (!scopes.every((scope) => grant?.scopes.includes(scope))) return false;
  try {
    const canvas = await canvasFor(config, school.id, userId, {
      signal: AbortSignal.timeout(MINUTE / 2),
    });
    const trueId = await lookUpCourse(canvas, course.contextId);
    if (trueId !== course.canvasId) {
      await correctCanvasId(course.key, trueId);
      throw new LaunchError('fields');
    }
    if (!(await seesWholeCourse(canvas, course.canvasId))) {
      throw new UserError(
        'Your Canvas account does not see every section of this course. ' +
          'A teacher or TA who sees the whole course must connect it.',
      );
    }
  } catch (error) {
    if (isCanvasError(error, 'reconnect', 'scope')) return false;
    throw error;
  }
  await connectCourse(course.key, userId);
  await requestWork(course.key, 'full');
  return true;
}

import { seesWholeCourse } from '../../canvas/course-details.ts';
import { isCanvasError } from '../../canvas/errors.ts';
import { authorizeUrl, exchangeCode } from '../../canvas/oauth.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import { MINUTE } from '../../course/time.ts';
import { connectCourse } from '../../store/courses.ts';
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
): Promise<string> {
  const { clientId } = await apiKeyOf(config, school);
  const scopes = scopesFor(school.switches);
  const state = await consents.issue({ ...request, scopes });
  const key = { origin: request.session.canvasOrigin, clientId };
  return authorizeUrl(key, { redirectUri: oauthRedirectUri(config), state, scopes });
}

/** Keeps the tokens only if whoever consented in Canvas is the person who launched. */
export async function acceptConsent(
  config: Config,
  school: School,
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
  if (given.masquerading || !given.userIds.includes(session.userId)) {
    await revokeInCanvas(config, grant);
    throw new UserError(
      'Someone else is now logged in to Canvas in this browser, so Kith kept nothing. ' +
        'Log in as yourself and open Kith again.',
    );
  }
  const replaced = await saveGrant(grant);
  if (replaced) await revokeInCanvas(config, replaced);
}

/** Has this staff member's token sync the course from now on. False if they must consent first. */
export async function connect(
  config: Config,
  school: School,
  course: StoredCourse,
  userId: string,
): Promise<boolean> {
  const grant = await findGrant({ schoolId: school.id, userId });
  if (!scopesFor(school.switches).every((scope) => grant?.scopes.includes(scope))) return false;
  try {
    const canvas = await canvasFor(config, school.id, userId, AbortSignal.timeout(MINUTE / 2));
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

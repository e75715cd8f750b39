// What a refused launch says of itself. It chooses only the wording and the button of the refusal.
import { decodeJwt } from 'jose';
import { z } from 'zod';
import type { Config } from '../system/config.ts';
import { launchUrl } from './tool-config.ts';

const CANVAS = 'https://www.instructure.com/';
const word = z.string().max(100).optional().catch(undefined);
const origin = z.object({
  azp: word,
  [`${CANVAS}placement` as const]: word,
  [`${CANVAS}lti_student_id` as const]: word,
});

/** The `data` of Canvas's `requestFullWindowLaunch` message. A link in a page has no placement. */
export interface Relaunch {
  url: string;
  placement: string | undefined;
  launchType: 'new_window' | 'same_window';
  display?: 'in_nav_context';
}

/** Null for anything that is not a JWT. */
export function unverifiedClaims(token: unknown): unknown {
  try {
    return decodeJwt(String(token));
  } catch {
    return null;
  }
}

/** Canvas forgets a context card's student when it launches again, so the address carries them. */
export function relaunchOf(config: Config, idToken: unknown): Relaunch | null {
  const claims = origin.safeParse(unverifiedClaims(idToken)).data;
  if (!claims) return null;
  const url = new URL(launchUrl(config));
  const studentId = claims[`${CANVAS}lti_student_id`];
  if (claims.azp) url.searchParams.set('client_id', claims.azp);
  if (studentId) url.searchParams.set('student', studentId);
  return { url: url.href, placement: claims[`${CANVAS}placement`], launchType: 'new_window' };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { probeApiKey } from '../../canvas/api-key.ts';
import { createCanvasClient } from '../../canvas/client.ts';
import type { CanvasClient, ClientOptions } from '../../canvas/client.ts';
import { CanvasError, isCanvasError } from '../../canvas/errors.ts';
import { refreshAccessToken, revokeToken } from '../../canvas/oauth.ts';
import type { ApiKey } from '../../canvas/oauth.ts';
import { scopesFor } from '../../canvas/scopes.ts';
import { MINUTE, SECOND } from '../../course/time.ts';
import { deleteGrant, findGrant, lockGrant, takeGrant, unlockGrant } from '../../store/grants.ts';
import type { Grant, Grantor } from '../../store/grants.ts';
import { findSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { seal, unseal } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { UserError } from '../../system/user-error.ts';

/** Longer than a request to Canvas may take. */
const REFRESH_LOCK = 75 * SECOND;
const LOCK_POLL = 100;

export function oauthRedirectUri({ url }: Config): string {
  return `${url}/oauth/callback`;
}

export async function apiKeyOf(config: Config, school: School | null): Promise<ApiKey> {
  if (!school?.apiKey) {
    throw new UserError("Your Canvas admin has not yet given Kith the school's API key.");
  }
  const clientSecret = await unseal(config, school.apiKey.secret);
  return { origin: school.canvasUrl, clientId: school.apiKey.clientId, clientSecret };
}

async function refresh(config: Config, key: ApiKey, grant: Grant): Promise<string> {
  try {
    const refreshToken = await unseal(config, grant.refreshToken);
    const { accessToken, expiresAt } = await refreshAccessToken(key, refreshToken);
    await unlockGrant(grant, { accessToken: await seal(config, accessToken), expiresAt });
    return accessToken;
  } catch (error) {
    await (isCanvasError(error, 'reconnect') ? deleteGrant(grant) : unlockGrant(grant));
    throw error;
  }
}

/** A refresh kills the token before it, so one process refreshes while the others wait for it. */
async function liveToken(
  config: Config,
  key: ApiKey,
  grantor: Grantor,
  { rejected, signal }: { rejected?: string; signal?: AbortSignal },
): Promise<string> {
  for (;;) {
    const grant = await findGrant(grantor);
    if (!grant) throw new CanvasError('reconnect');
    const token = await unseal(config, grant.accessToken);
    const isFresh = (grant.expiresAt ?? Infinity) > Date.now() + MINUTE;
    if (isFresh && token !== rejected) return token;
    if (await lockGrant(grant, REFRESH_LOCK)) return refresh(config, key, grant);
    await sleep(LOCK_POLL, undefined, { signal });
  }
}

/** While its key is OFF, Canvas renews a token and then rejects it, as if the grant were dead. */
async function requireKeyOn(config: Config, key: ApiKey): Promise<void> {
  // A missing scope would be reported first, so this asks for one that every key has.
  const scopes = scopesFor({ grades: false, submissions: false, messaging: false }).slice(0, 1);
  const { fault } = await probeApiKey(key, { redirectUri: oauthRedirectUri(config), scopes });
  if (fault === 'off') throw new CanvasError('key', 'it is OFF');
}

/** The Canvas API, as one staff member. Its calls fail with `reconnect` if they have no grant. */
export async function canvasFor(
  config: Config,
  schoolId: string,
  userId: string,
  limits: Pick<ClientOptions, 'signal' | 'timeout' | 'attempts'> = {},
): Promise<CanvasClient> {
  const { signal } = limits;
  const key = await apiKeyOf(config, await findSchool(schoolId));
  const grantor = { schoolId, userId };
  return createCanvasClient({
    origin: key.origin,
    ...limits,
    tokens: {
      current: () => liveToken(config, key, grantor, { signal }),
      async renew(rejected) {
        await requireKeyOn(config, key);
        return liveToken(config, key, grantor, { rejected, signal });
      },
    },
  });
}

export async function hasGrant(schoolId: string, userId: string): Promise<boolean> {
  return (await findGrant({ schoolId, userId })) !== null;
}

/** Asks Canvas to end a grant that Kith no longer stores. Canvas being down stops no erasure. */
export async function revokeInCanvas(config: Config, grant: Grant): Promise<void> {
  try {
    const key = await apiKeyOf(config, await findSchool(grant.schoolId));
    if (await revokeToken(key.origin, await unseal(config, grant.accessToken))) return;
    const renewed = await refreshAccessToken(key, await unseal(config, grant.refreshToken));
    await revokeToken(key.origin, renewed.accessToken);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    if (isCanvasError(error, 'reconnect')) return;
    log.warn({ err: error, schoolId: grant.schoolId }, 'Canvas did not confirm a revocation');
  }
}

export async function revokeGrant(config: Config, schoolId: string, userId: string): Promise<void> {
  const grant = await takeGrant({ schoolId, userId });
  if (grant) await revokeInCanvas(config, grant);
}

import type { KeyObject } from 'node:crypto';
import { decodeProtectedHeader, errors } from 'jose';
import Auth from 'ltijs/dist/Utils/Auth.js';
import { z } from 'zod';
import { SECOND } from '../course/time.ts';
import { pinGuid } from '../store/schools.ts';
import type { School } from '../store/schools.ts';
import { readClaims } from './claims.ts';
import type { Launch } from './claims.ts';
import { platformKeyFor } from './keys.ts';
import { LaunchError } from './launch-error.ts';
import type { LaunchFault } from './launch-error.ts';
import { LOGIN_LIFETIME } from './login.ts';
import type { Login } from './login.ts';

const FAULT_BY_LTIJS_MESSAGE: Record<string, LaunchFault> = {
  'invalid signature': 'signature',
  'jwt signature is required': 'signature',
  ALG_NOT_RS256: 'signature',
  'jwt expired': 'expired',
  TOKEN_TOO_OLD: 'expired',
  ISS_CLAIM_DOES_NOT_MATCH: 'issuer',
  UNREGISTERED_PLATFORM: 'client',
  AZP_DOES_NOT_MATCH_CLIENTID: 'client',
  NO_DEPLOYMENT_ID_CLAIM: 'deployment',
  NO_SUB_CLAIM: 'anonymous',
};

// ltijs only asks whether it has seen a nonce. Kith compares it with the one it issued, once.
const NO_NONCE_STORE = { Get: () => false as const, Insert: () => undefined };

function keyIdOf(token: string): string {
  try {
    return z.string().parse(decodeProtectedHeader(token).kid);
  } catch {
    throw new LaunchError('malformed');
  }
}

async function signingKeyOf(school: School, token: string): Promise<KeyObject> {
  const keyId = keyIdOf(token);
  try {
    return await platformKeyFor(school, keyId);
  } catch (error) {
    const unknownKey =
      error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
    throw new LaunchError(unknownKey ? 'signature' : 'keys');
  }
}

async function verifyToken(school: School, token: string): Promise<unknown> {
  const key = await signingKeyOf(school, token);
  const platform = {
    platformActive: () => true,
    platformClientId: () => school.clientId,
    platformKid: () => school.id,
    platformAuthConfig: () => ({ method: 'RSA_KEY' as const, key }),
  };
  try {
    return await Auth.validateToken(
      token,
      false,
      { iss: school.issuer, maxAge: LOGIN_LIFETIME / SECOND },
      (_issuer, clientId) => clientId === school.clientId && platform,
      null,
      NO_NONCE_STORE,
    );
  } catch (error) {
    throw new LaunchError(FAULT_BY_LTIJS_MESSAGE[(error as Error).message] ?? 'malformed');
  }
}

/**
 * Each install by client id is a new deployment, so Kith cannot know them all beforehand. The
 * signed one must be the one that began the login, and on the school's list if it keeps one.
 */
function checkDeployment({ deploymentIds }: School, login: Login, { deploymentId }: Launch): void {
  const isListed = deploymentIds.length === 0 || deploymentIds.includes(deploymentId);
  if (!isListed || deploymentId !== (login.deploymentId ?? deploymentId)) {
    throw new LaunchError('deployment', `Its deployment id is ${deploymentId}.`);
  }
}

/** Instructure's schools share signing keys, so only a launch from the registered host may pin. */
async function checkInstitution(school: School, { guid, canvasOrigin }: Launch): Promise<void> {
  if (school.guid === guid) return;
  if (school.guid !== null) throw new LaunchError('institution');
  if (canvasOrigin !== school.canvasUrl || !(await pinGuid(school.id, guid))) {
    throw new LaunchError('institution', `The first launch must be made at ${school.canvasUrl}.`);
  }
}

/** Accepts a token only if this school's Canvas signed it, just now, in answer to this login. */
export async function verifyLaunch(school: School, login: Login, token: string): Promise<Launch> {
  const launch = readClaims(await verifyToken(school, token));
  if (launch.nonce !== login.nonce) throw new LaunchError('nonce');
  checkDeployment(school, login, launch);
  await checkInstitution(school, launch);
  return launch;
}

import { errors, jwtVerify } from 'jose';
import type { JWTPayload, JWTVerifyGetKey } from 'jose';
import { SECOND } from '../course/time.ts';
import { pinGuid } from '../store/schools.ts';
import type { School } from '../store/schools.ts';
import type { Config } from '../system/config.ts';
import { readClaims } from './claims.ts';
import type { Launch } from './claims.ts';
import { platformKeysAt } from './keys.ts';
import { LaunchError } from './launch-error.ts';
import type { LaunchFault } from './launch-error.ts';
import { LOGIN_LIFETIME } from './login.ts';
import type { Login } from './login.ts';
import { platformFor } from './provider.ts';

function keyFrom(url: string): JWTVerifyGetKey {
  return async (header) => {
    if (typeof header.kid !== 'string') throw new LaunchError('malformed');
    try {
      return await platformKeysAt(url)(header);
    } catch (error) {
      const isUnknown =
        error instanceof errors.JWKSNoMatchingKey ||
        error instanceof errors.JWKSMultipleMatchingKeys;
      throw new LaunchError(isUnknown ? 'signature' : 'keys');
    }
  };
}

function faultOf(error: unknown): LaunchFault {
  if (error instanceof LaunchError) return error.fault;
  if (error instanceof errors.JWTExpired) return 'expired';
  if (error instanceof errors.JWSSignatureVerificationFailed) return 'signature';
  if (error instanceof errors.JOSEAlgNotAllowed) return 'signature';
  const claim = error instanceof errors.JWTClaimValidationFailed && error.claim;
  if (claim === 'iss') return 'issuer';
  return claim === 'aud' ? 'client' : 'malformed';
}

async function verifyToken(config: Config, school: School, token: string): Promise<JWTPayload> {
  if (!school.clientId) throw new LaunchError('client');
  const platform = await platformFor(config, school, school.issuer, school.clientId);
  const audience = await platform.platformClientId();
  const { payload } = await jwtVerify(token, keyFrom((await platform.platformAuthConfig()).key), {
    algorithms: ['RS256'],
    issuer: await platform.platformUrl(),
    audience,
    requiredClaims: ['exp', 'iat'],
  }).catch((error: unknown) => {
    throw new LaunchError(faultOf(error));
  });
  // jose's own age limit would also refuse a Canvas whose clock is a second ahead.
  if (Date.now() - (payload.iat ?? 0) * SECOND > LOGIN_LIFETIME) throw new LaunchError('expired');
  if ((payload.azp ?? audience) !== audience) throw new LaunchError('client');
  if (!payload.sub) throw new LaunchError('anonymous');
  return payload;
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
export async function verifyLaunch(
  config: Config,
  school: School,
  login: Login,
  token: string,
): Promise<Launch> {
  const launch = readClaims(await verifyToken(config, school, token));
  if (launch.nonce !== login.nonce) throw new LaunchError('nonce');
  checkDeployment(school, login, launch);
  await checkInstitution(school, launch);
  return launch;
}

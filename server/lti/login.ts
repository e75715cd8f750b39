import { z } from 'zod';
import { MINUTE } from '../course/time.ts';
import type { School } from '../store/schools.ts';
import { fingerprint, randomToken } from '../store/secrets.ts';
import { ticketBook } from '../store/tickets.ts';
import type { Config } from '../system/config.ts';
import { LaunchError } from './launch-error.ts';
import { platformFor } from './provider.ts';
import { launchUrl } from './tool-config.ts';

export const LOGIN_LIFETIME = 10 * MINUTE;

/** What Kith remembers between sending a browser to Canvas and its return with a launch. */
export interface Login {
  schoolId: string;
  nonce: string;
  deploymentId: string | null;
  proofFingerprint: string;
  /** The frame in which Canvas keeps values for tools that get no cookies. */
  storageTarget: string | null;
}

export const logins = ticketBook<Login>('login', LOGIN_LIFETIME);

const hint = z.string().min(1).max(4096);
const loginRequest = z.object({
  iss: hint,
  client_id: hint,
  login_hint: hint,
  lti_message_hint: hint.optional(),
  lti_deployment_id: hint.optional(),
  deployment_id: hint.optional(),
  lti_storage_target: z.string().max(100).optional(),
});

export interface StartedLogin {
  state: string;
  /** Left with the browser, which must show it at the launch. Unlike `state`, it is in no URL. */
  proof: string;
  storageTarget: string | null;
  authorizeUrl: string;
}

/** Answers OpenID Connect's third-party login initiation. */
export async function startLogin(
  config: Config,
  school: School,
  fields: unknown,
): Promise<StartedLogin> {
  const request = loginRequest.safeParse(fields).data;
  if (!request) throw new LaunchError('malformed');
  const platform = await platformFor(config, school, request.iss, request.client_id);

  const [nonce, proof] = [randomToken(), randomToken()];
  const storageTarget = request.lti_storage_target ?? null;
  const state = await logins.issue({
    schoolId: school.id,
    nonce,
    deploymentId: request.lti_deployment_id ?? request.deployment_id ?? null,
    proofFingerprint: fingerprint(proof),
    storageTarget,
  });
  const query = new URLSearchParams({
    scope: 'openid',
    response_type: 'id_token',
    response_mode: 'form_post',
    prompt: 'none',
    client_id: request.client_id,
    redirect_uri: launchUrl(config),
    login_hint: request.login_hint,
    ...(request.lti_message_hint && { lti_message_hint: request.lti_message_hint }),
    state,
    nonce,
  });
  const authorizeUrl = `${await platform.platformAuthenticationEndpoint()}?${query.toString()}`;
  return { state, proof, storageTarget, authorizeUrl };
}

/** Uses the login up, so that a launch works once. */
export async function finishLogin(state: string, proof: string): Promise<Login> {
  const login = await logins.redeem(state);
  if (!login) throw new LaunchError('used');
  if (fingerprint(proof) !== login.proofFingerprint) throw new LaunchError('browser');
  return login;
}

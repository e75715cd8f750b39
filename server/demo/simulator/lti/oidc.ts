import { setTimeout as sleep } from 'node:timers/promises';
import { Router } from 'express';
import { LRUCache } from 'lru-cache';
import { MINUTE } from '../../../course/time.ts';
import { isRegistered, parametersOf } from '../parameters.ts';
import { SimRefusal } from '../rest/refusal.ts';
import { opaqueId, randomSecret } from '../school.ts';
import type { SimSchool } from '../school.ts';
import { renderBare } from '../shell/render.ts';
import { claimsOf } from './claims.ts';
import { resolveLaunch } from './launch.ts';
import type { SimLaunch, LaunchOptions } from './launch.ts';
import { createSigner } from './signer.ts';

export const AUTHORIZE_PATH = '/api/lti/authorize_redirect';
export const JWKS_PATH = '/api/lti/security/jwks';
export const TOKEN_PATH = '/login/oauth2/token';

const FIXED_PARAMETERS = {
  prompt: 'none',
  response_mode: 'form_post',
  response_type: 'id_token',
  scope: 'openid',
};

/** A form that the browser would post. */
export interface FormPost {
  url: string;
  fields: Record<string, string>;
}

export interface Oidc {
  /** The first step: what Canvas posts to the tool's login URL. */
  beginLaunch: (options: LaunchOptions) => FormPost;
  /** The last step: given the tool's authentication request, what Canvas posts back to it. */
  authorize: (request: URLSearchParams) => Promise<FormPost>;
}

const storageOf = ({ phoneApp }: SimLaunch): Record<string, string> =>
  phoneApp ? {} : { lti_storage_target: 'post_message_forwarding' };

export function createOidc(school: SimSchool): Oidc {
  const pending = new LRUCache<string, SimLaunch>({ max: 10_000, ttl: 5 * MINUTE });
  return {
    beginLaunch(options) {
      const launch = resolveLaunch(school, options);
      const hint = randomSecret();
      pending.set(hint, launch);
      const fields = {
        iss: school.issuer,
        login_hint: opaqueId('user', launch.userId),
        client_id: school.ltiKey.clientId,
        lti_deployment_id: launch.deploymentId,
        target_link_uri: launch.placement.targetLinkUri,
        lti_message_hint: hint,
        canvas_environment: 'prod',
        canvas_region: 'us-east-1',
        ...storageOf(launch),
      };
      return { url: launch.tool.loginUrl, fields };
    },

    async authorize(request) {
      const url = request.get('redirect_uri') ?? '';
      if (!isRegistered(url, school.tool?.redirectUris ?? [])) {
        throw new SimRefusal(400, { status: 'bad_request', message: 'Invalid redirect_uri' });
      }
      const hint = request.get('lti_message_hint') ?? '';
      const launch = pending.get(hint);
      pending.delete(hint);
      const fields = await answer(school, request, launch);
      return { url, fields: { utf8: '✓', state: request.get('state') ?? '', ...fields } };
    },
  };
}

async function answer(
  school: SimSchool,
  request: URLSearchParams,
  launch: SimLaunch | undefined,
): Promise<Record<string, string>> {
  const failure = (error: string, why: string): Record<string, string> => ({
    error,
    error_description: why,
  });
  const nonce = request.get('nonce');
  if (!nonce || Object.entries(FIXED_PARAMETERS).some(([k, value]) => request.get(k) !== value)) {
    return failure('invalid_request_object', 'A required parameter is missing or wrong');
  }
  if (request.get('client_id') !== school.ltiKey.clientId || !school.tool?.on) {
    return failure('unauthorized_client', 'Client not authorized in requested context');
  }
  if (!launch) return failure('launch_no_longer_valid', 'The launch has expired or been used');
  if (request.get('login_hint') !== opaqueId('user', launch.userId)) {
    return failure('login_required', 'Must have an active user session');
  }
  const signer = launch.wrongSignature ? await createSigner() : school.signer;
  const idToken = await signer.sign(claimsOf(school, launch, nonce));
  return { authenticity_token: randomSecret(), id_token: idToken, ...storageOf(launch) };
}

export function oidcRoutes(school: SimSchool, oidc: Oidc): Router {
  return Router()
    .get(JWKS_PATH, (_req, res) => res.json(school.signer.jwks))
    .all(AUTHORIZE_PATH, async (req, res) => {
      const form = await oidc.authorize(parametersOf(req));
      await renderBare(res, 'form-post', { title: 'Launching', form });
    })
    .get('/post_message_forwarding', async (_req, res) => {
      await sleep(school.behaviour.storageDelayMs);
      await renderBare(res, 'storage', { title: 'Platform storage' });
    });
}

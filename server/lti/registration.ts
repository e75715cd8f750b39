import { z } from 'zod';
import { SECOND } from '../course/time.ts';
import type { School } from '../store/schools.ts';
import { isSafeUrl } from '../system/config.ts';
import { httpRequest } from '../system/http.ts';
import { UserError } from '../system/user-error.ts';
import { endpointsOf } from './endpoints.ts';
import type { Endpoints } from './endpoints.ts';
import type { ToolConfig } from './tool-config.ts';
import { unverifiedClaims } from './unverified.ts';

const CANVAS = 'https://canvas.instructure.com/lti/';
const PLATFORM = 'https://purl.imsglobal.org/spec/lti-platform-configuration';

const START_AGAIN = 'Start again in Canvas with the same link.';

/** What Canvas adds to the invitation's link when an admin pastes it. */
export interface RegistrationRequest {
  configurationUrl: string;
  token: string;
}

export type Platform = Endpoints &
  Pick<School, 'guid'> & { name: string | undefined; registrationUrl: string };

const openIdConfiguration = z.object({
  issuer: z.string(),
  authorization_endpoint: z.string().refine(isSafeUrl),
  jwks_uri: z.url(),
  registration_endpoint: z.url(),
  [PLATFORM]: z
    .object({
      product_family_code: z.string().optional(),
      [`${CANVAS}account_name` as const]: z.string().optional(),
      [`${CANVAS}account_lti_guid` as const]: z.string().optional(),
    })
    .catch({}),
});

async function ask<Answer>(
  url: string,
  token: string,
  answer: z.ZodType<Answer>,
  { json, advice = START_AGAIN }: { json?: object; advice?: string },
): Promise<Answer> {
  let what = 'gave no usable answer';
  try {
    const { ok, status, body } = await httpRequest(url, {
      method: json ? 'POST' : 'GET',
      json,
      headers: { accept: 'application/json', authorization: `Bearer ${token}` },
      timeout: 15 * SECOND,
    });
    if (ok) return answer.parse(JSON.parse(body.toString()));
    what = `answered with status ${status}`;
  } catch {
    // The cause may quote the reply, so it is not shown.
  }
  throw new UserError(`${new URL(url).origin} ${what}. ${advice}`);
}

function requireOrigin(url: string, allowed: string[]): void {
  const { origin } = new URL(url);
  if (allowed.includes(origin)) return;
  throw new UserError(
    `This invitation is for ${allowed.join(' and ')}, but Canvas named ${origin}. ` +
      'Ask for an invitation made out to that address.',
  );
}

/** Canvas's token names the school's host. Unchecked, it serves only to explain a failure. */
function adviceFor(canvasUrl: string, token: string): string {
  const claims = z.object({ root_account_domain: z.string().regex(/^[\w.:-]{1,255}$/) });
  const host = claims.safeParse(unverifiedClaims(token)).data?.root_account_domain;
  if (host === new URL(canvasUrl).host) return START_AGAIN;
  return host
    ? `This invitation is for that address, but your Canvas is at ${host}. Ask for an invitation made out to ${host}.`
    : `This invitation is for that address only. If your Canvas is elsewhere, ask for another invitation. If not, start again in Canvas with the same link.`;
}

/**
 * Reads a Canvas's endpoints. Canvas gives its configuration's URL on the issuer's host, even when
 * self-hosted, so Kith keeps the path and asks only the invited host.
 */
export async function discoverPlatform(
  canvasUrl: string,
  { configurationUrl, token }: RegistrationRequest,
): Promise<Platform> {
  const { pathname, search } = new URL(configurationUrl);
  const advice = adviceFor(canvasUrl, token);
  const found = await ask(canvasUrl + pathname + search, token, openIdConfiguration, { advice });
  if (found[PLATFORM].product_family_code !== 'canvas') {
    throw new UserError(
      `${canvasUrl} is not Canvas, so nothing was registered. Kith reads discussions through Canvas's own API, and works with no other platform.`,
    );
  }
  const sharedOrigin = new URL(endpointsOf(canvasUrl, false).keysUrl).origin;
  requireOrigin(found.registration_endpoint, [canvasUrl]);
  requireOrigin(found.jwks_uri, [canvasUrl, sharedOrigin]);
  return {
    issuer: found.issuer,
    authorizeUrl: found.authorization_endpoint,
    keysUrl: found.jwks_uri,
    registrationUrl: found.registration_endpoint,
    name: found[PLATFORM][`${CANVAS}account_name`],
    guid: found[PLATFORM][`${CANVAS}account_lti_guid`] ?? null,
  };
}

/** The developer key's JSON, said again in Dynamic Registration's vocabulary. */
function registrationOf(tool: ToolConfig): object {
  const [{ domain, tool_id, privacy_level, settings }] = tool.extensions;
  const messages = settings.placements.map((placement) => ({
    type: placement.message_type,
    label: placement.text,
    icon_uri: settings.icon_url,
    target_link_uri: tool.target_link_uri,
    placements: [placement.placement],
    [`${CANVAS}visibility`]: placement.visibility,
    [`${CANVAS}launch_width`]: placement.selection_width?.toString(),
    [`${CANVAS}launch_height`]: placement.selection_height?.toString(),
    [`${CANVAS}course_navigation/default_enabled`]:
      placement.default && placement.default === 'enabled',
  }));
  return {
    application_type: 'web',
    grant_types: ['client_credentials', 'implicit'],
    response_types: ['id_token'],
    token_endpoint_auth_method: 'private_key_jwt',
    client_name: tool.title,
    logo_uri: settings.icon_url,
    initiate_login_uri: tool.oidc_initiation_url,
    redirect_uris: [tool.target_link_uri],
    jwks_uri: tool.public_jwk_url,
    scope: tool.scopes.join(' '),
    'https://purl.imsglobal.org/spec/lti-tool-configuration': {
      domain,
      description: tool.description,
      target_link_uri: tool.target_link_uri,
      claims: ['iss', 'sub', 'name'],
      custom_parameters: tool.custom_fields,
      messages,
      [`${CANVAS}privacy_level`]: privacy_level,
      [`${CANVAS}tool_id`]: tool_id,
    },
  };
}

/** Has Canvas make the LTI key, which newer versions also deploy in the root account. */
export async function registerTool(
  { registrationUrl }: Platform,
  { token }: RegistrationRequest,
  tool: ToolConfig,
): Promise<{ clientId: string; deploymentId: string | null }> {
  const answer = z.object({ client_id: z.string(), deployment_id: z.string().nullish() });
  const made = await ask(registrationUrl, token, answer, { json: registrationOf(tool) });
  return { clientId: made.client_id, deploymentId: made.deployment_id ?? null };
}

import { Router } from 'express';
import type { Request } from 'express';
import { UnsecuredJWT } from 'jose';
import { z } from 'zod';
import { SimRefusal } from '../rest/refusal.ts';
import { randomSecret } from '../school.ts';
import type { SimSchool } from '../school.ts';
import { bearerOf } from '../tokens.ts';
import { AUTHORIZE_PATH, JWKS_PATH, TOKEN_PATH } from './oidc.ts';
import { customFields, noInstalls, privacyLevel } from './tool.ts';
import type { Tool } from './tool.ts';

const CONFIGURATION_PATH = '/api/lti/security/openid-configuration';
const REGISTRATION_PATH = '/api/lti/registrations';
const TOOL = 'https://purl.imsglobal.org/spec/lti-tool-configuration';
const CANVAS = 'https://canvas.instructure.com/lti/';

const RESOURCE_PLACEMENTS = ['course_navigation', 'account_navigation', 'student_context_card'];
const DEEP_LINK_PLACEMENTS = ['editor_button', 'link_selection'];

const message = z.object({
  type: z.enum(['LtiResourceLinkRequest', 'LtiDeepLinkingRequest']),
  label: z.string().optional(),
  target_link_uri: z.url().optional(),
  custom_parameters: customFields,
  placements: z.array(z.string()).default([]),
  [`${CANVAS}visibility` as const]: z.string().default('public'),
});

const registration = z.object({
  application_type: z.literal('web'),
  grant_types: z
    .array(z.string())
    .refine((types) => types.includes('client_credentials') && types.includes('implicit')),
  response_types: z.array(z.string()).refine((types) => types.includes('id_token')),
  initiate_login_uri: z.url(),
  redirect_uris: z.array(z.url()).min(1),
  client_name: z.string(),
  jwks_uri: z.url(),
  token_endpoint_auth_method: z.literal('private_key_jwt'),
  [TOOL]: z.object({
    domain: z.string(),
    target_link_uri: z.url(),
    claims: z.array(z.string()),
    custom_parameters: customFields,
    messages: z.array(message),
    [`${CANVAS}privacy_level` as const]: privacyLevel.default('anonymous'),
  }),
});

export interface Registrar {
  routes: Router;
  /** The address that Canvas frames once an admin enters the tool's registration URL. */
  beginRegistration: (toolUrl: string) => string;
}

/** LTI Dynamic Registration. The key that it makes is off until an admin turns it on. */
export function createRegistrar(school: SimSchool): Registrar {
  const tokens = new Set<string>();
  const tokenOf = (req: Request): string => {
    const token = bearerOf(req) ?? '';
    if (!tokens.has(token))
      throw new SimRefusal(401, { errorMessage: 'Invalid registration token' });
    return token;
  };

  const routes = Router()
    .get(CONFIGURATION_PATH, (req, res) => {
      tokenOf(req);
      res.json(configurationOf(school));
    })
    .post(REGISTRATION_PATH, (req, res) => {
      const token = tokenOf(req);
      const { data, error } = registration.safeParse(req.body);
      if (error) throw new SimRefusal(422, { errors: z.prettifyError(error) });
      tokens.delete(token);
      school.tool = toolOf(data);
      const { clientId, deploymentId } = school.ltiKey;
      const deploys = school.behaviour.installFlow !== 'client-id';
      if (deploys) school.tool.installs.account = 'unavailable';
      res.json({
        ...(req.body as object),
        client_id: clientId,
        ...(deploys && { deployment_id: deploymentId }),
      });
    });

  return {
    routes,
    beginRegistration(toolUrl) {
      const claims = { uuid: randomSecret(), root_account_domain: new URL(school.url).host };
      const token = new UnsecuredJWT(claims).encode();
      tokens.add(token);
      const url = new URL(toolUrl);
      // Canvas names the issuer's host here, which for a self-hosted school is not its own.
      const configuration = `${school.issuer}${CONFIGURATION_PATH}?registration_token=${token}`;
      url.searchParams.set('openid_configuration', configuration);
      url.searchParams.set('registration_token', token);
      return url.href;
    },
  };
}

function configurationOf({ url, issuer, guid, world }: SimSchool): object {
  const inCanvas = (names: string[]): string[] => names.map((name) => CANVAS + name);
  return {
    issuer,
    authorization_endpoint: url + AUTHORIZE_PATH,
    token_endpoint: url + TOKEN_PATH,
    jwks_uri: url + JWKS_PATH,
    registration_endpoint: url + REGISTRATION_PATH,
    authorization_server: new URL(url).host,
    token_endpoint_auth_methods_supported: ['private_key_jwt'],
    scopes_supported: ['openid'],
    'https://purl.imsglobal.org/spec/lti-platform-configuration': {
      product_family_code: 'canvas',
      version: 'vCloud',
      messages_supported: [
        { type: 'LtiResourceLinkRequest', placements: inCanvas(RESOURCE_PLACEMENTS) },
        { type: 'LtiDeepLinkingRequest', placements: inCanvas(DEEP_LINK_PLACEMENTS) },
      ],
      [`${CANVAS}account_name`]: world.name,
      [`${CANVAS}account_lti_guid`]: guid,
    },
  };
}

function toolOf(body: z.infer<typeof registration>): Tool {
  const tool = body[TOOL];
  return {
    title: body.client_name,
    on: false,
    installs: noInstalls(),
    loginUrl: body.initiate_login_uri,
    targetLinkUri: tool.target_link_uri,
    redirectUris: body.redirect_uris,
    jwksUrl: body.jwks_uri,
    privacyLevel: tool[`${CANVAS}privacy_level`],
    custom: tool.custom_parameters,
    placements: tool.messages.flatMap((each) =>
      each.placements.map((name) => ({
        name: name.replace(CANVAS, ''),
        label: each.label ?? body.client_name,
        messageType: each.type,
        targetLinkUri: each.target_link_uri ?? tool.target_link_uri,
        custom: each.custom_parameters,
        visibility: each[`${CANVAS}visibility`],
      })),
    ),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import express from 'express';
import type { Id } from '../../course/record.ts';
import type { World } from '../world/types.ts';
import { deepLinkingRoutes } from './lti/deep-linking.ts';
import { AUTHORIZE_PATH, createOidc, JWKS_PATH, oidcRoutes, TOKEN_PATH } from './lti/oidc.ts';
import { createRegistrar } from './lti/registration.ts';
import { createSigner } from './lti/signer.ts';
import { toolFromJson } from './lti/tool.ts';
import { oauthRoutes } from './oauth.ts';
import { apiRoutes } from './rest/api.ts';
import { sendRefusal } from './rest/refusal.ts';
import { DEFAULT_BEHAVIOUR, emptyCounters, opaqueId, randomSecret } from './school.ts';
import type { Behaviour, SimSchool, Token } from './school.ts';
import { cookieFor } from './session.ts';
import { VIEWS } from './shell/render.ts';
import { shellRoutes } from './shell/shell.ts';
import type { Site } from './shell/visit.ts';
import { issueToken } from './tokens.ts';

export interface SimulatorOptions extends Partial<Behaviour> {
  world: World;
  /** The system picks one unless given. */
  port?: number;
}

export interface Simulator extends Site {
  authorizeUrl: string;
  jwksUrl: string;
  tokenUrl: string;
  /** What an admin does by pasting the tool's JSON into a developer key and installing it in the account. */
  installTool(json: unknown, redirectUris?: string[]): void;
  /** A token such as OAuth gives. It has the key's scopes unless given fewer. */
  issueToken(userId: Id, scopes?: string[]): Token;
  cookieFor(userId: Id, realUserId?: Id): string;
  resetCounters(): void;
  stop(): Promise<void>;
}

/**
 * Serves one school's Canvas on 127.0.0.1. Like self-hosted schools, all simulators share an
 * issuer and client ids, and each has keys, a guid and an API secret of its own.
 */
export async function startSimulator(options: SimulatorOptions): Promise<Simulator> {
  const { world, port = 0, ...behaviour } = options;
  const signer = await createSigner();
  const app = express().disable('x-powered-by').disable('etag');
  const server = createServer(app).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const school: SimSchool = {
    url,
    world,
    issuer: 'https://canvas.instructure.com',
    guid: `${opaqueId(randomSecret())}:canvas-lms`,
    signer,
    ltiKey: { clientId: '10000000000001', deploymentId: `1:${opaqueId('account')}` },
    tool: null,
    apiKey: {
      clientId: '10000000000002',
      secret: randomSecret(),
      on: true,
      barredIds: [],
      redirectUris: [],
      scopes: null,
      allowIncludes: true,
    },
    tokens: [],
    behaviour: { ...DEFAULT_BEHAVIOUR, ...behaviour },
    counters: emptyCounters(),
  };
  const oidc = createOidc(school);
  const { routes: registrationRoutes, beginRegistration } = createRegistrar(school);
  const site = Object.assign(school, oidc, { beginRegistration });

  app.use(express.urlencoded(), express.json());
  app.use('/api/v1', apiRoutes(school));
  app.use((_req, res, next) => {
    res.set('Content-Security-Policy', "frame-ancestors 'self'");
    next();
  });
  app.use('/assets', express.static(join(VIEWS, 'assets')));
  app.use(oauthRoutes(school), oidcRoutes(school, oidc), registrationRoutes);
  app.use(deepLinkingRoutes(school), shellRoutes(site));
  app.use(sendRefusal);

  return Object.assign(site, {
    authorizeUrl: url + AUTHORIZE_PATH,
    jwksUrl: url + JWKS_PATH,
    tokenUrl: url + TOKEN_PATH,
    installTool(json: unknown, redirectUris?: string[]) {
      school.tool = { ...toolFromJson(json, redirectUris), on: true };
      school.tool.installs.account = 'available';
    },
    issueToken: (userId: Id, scopes?: string[]) => issueToken(school, userId, scopes),
    cookieFor: (userId: Id, realUserId?: Id) => cookieFor(school, userId, realUserId),
    resetCounters() {
      school.counters = emptyCounters();
    },
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  });
}

import { parse as parseCookies } from 'cookie';
import { Router } from 'express';
import type { CookieOptions, Request, Response } from 'express';
import { z } from 'zod';
import { admit } from '../../actions/access/admit.ts';
import { LaunchError } from '../../lti/launch-error.ts';
import { LOGIN_LIFETIME, finishLogin, logins, startLogin } from '../../lti/login.ts';
import { sendKeySet } from '../../lti/provider.ts';
import { launchUrl, toolConfig } from '../../lti/tool-config.ts';
import { verifyLaunch } from '../../lti/verify.ts';
import { findSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { TOKEN_PATTERN } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import { optional, parse, present, text } from '../shell/fields.ts';
import { acceptForm } from '../shell/limits.ts';
import type { CanvasStorage } from '../shell/locals.ts';
import { launches } from '../shell/monitoring.ts';
import { relay, sendReply } from '../shell/render.ts';
import type { PageReply } from '../shell/reply.ts';
import { enter } from '../shell/serve.ts';
import { erasedPage } from '../student/erased.ts';
import { firstPageFor } from './first-page.ts';

// A partitioned cookie survives the blocking of third-party cookies. The prefix keeps the school's
// other hosts from planting one. `relay.js` reads it to learn whether the browser kept it.
const COOKIE: CookieOptions = { secure: true, sameSite: 'none', partitioned: true };
const cookieName = (state: string): string => `__Host-kith-${state}`;

async function registered(schoolId: unknown): Promise<School> {
  const school = await findSchool(String(schoolId));
  if (!school) throw new LaunchError('unregistered');
  return school;
}

function storageOf(school: School, frame: string, state: string): CanvasStorage {
  const origins = [new URL(school.authorizeUrl).origin, school.canvasUrl];
  // Keys count against the 4,096 characters that the tools on a page share.
  return { frame, origins, key: `kith-${state.slice(0, 12)}` };
}

async function logIn(request: Request, response: Response): Promise<void> {
  const { config } = request.app.locals;
  const school = await registered(request.params.schoolId);
  const fields: unknown = request.method === 'POST' ? request.body : request.query;
  const { state, proof, storageTarget, authorizeUrl } = await startLogin(config, school, fields);
  response.cookie(cookieName(state), proof, { ...COOKIE, maxAge: LOGIN_LIFETIME });
  if (!storageTarget) {
    response.redirect(authorizeUrl);
    return;
  }
  const storage = { ...storageOf(school, storageTarget, state), proof };
  sendReply(request, response, relay(authorizeUrl, null, storage));
}

/** With no cookie, a page fetches the proof from Canvas's storage and posts the launch again. */
async function askStorage(config: Config, state: string, token: string): Promise<PageReply> {
  const login = await logins.peek(state);
  if (!login) throw new LaunchError('used');
  if (!login.storageTarget) throw new LaunchError('browser');
  const storage = storageOf(await registered(login.schoolId), login.storageTarget, state);
  const fields = { state, id_token: token, proof: '' };
  return relay(launchUrl(config), fields, storage);
}

const launchForm = z.object({ error: present, state: text, id_token: text, proof: optional });

/** Shows that the browser which brings a launch is the one that began its login. */
function proofOf(request: Request, state: string, posted: string | null): string | null {
  const cookie = parseCookies(request.get('Cookie') ?? '')[cookieName(state)];
  if (cookie) return cookie;
  const isOwn = request.get('Origin') === request.app.locals.config.url;
  if (posted !== null && !isOwn) throw new LaunchError('browser');
  return posted;
}

async function launch(request: Request, response: Response): Promise<void> {
  const { error, state, id_token: token, proof: posted } = parse(launchForm, request.body);
  if (error) throw new LaunchError('canvas');
  if (!TOKEN_PATTERN.test(state) || !token) throw new LaunchError('malformed');

  const proof = proofOf(request, state, posted);
  if (proof === null) {
    sendReply(request, response, await askStorage(request.app.locals.config, state, token));
    return;
  }
  response.clearCookie(cookieName(state), COOKIE);

  const login = await finishLogin(state, proof);
  const school = await registered(login.schoolId);
  const verified = await verifyLaunch(request.app.locals.config, school, login, token);
  const visitor = { school, ...(await admit(request.app.locals.config, school, verified)) };
  launches.inc({ outcome: visitor.session.audience });
  const erased = await erasedPage(visitor);
  if (erased) {
    response.locals.visitor = visitor;
    sendReply(request, response, erased);
    return;
  }
  await enter(request, response, visitor, firstPageFor(visitor, verified));
}

const form = acceptForm('64kb');

export const launchRoutes = Router()
  .get('/lti/:schoolId/config.json', async (request, response) => {
    const school = await registered(request.params.schoolId);
    response.json(toolConfig(request.app.locals.config, school.id));
  })
  .get('/lti/:schoolId/keys', async (request, response) => {
    const school = await registered(request.params.schoolId);
    sendKeySet(request.app.locals.config, school, request, response);
  })
  .get('/lti/:schoolId/login', logIn)
  .post('/lti/:schoolId/login', form, logIn)
  .post('/lti/launch', form, launch);

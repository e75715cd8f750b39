import { parse as parseCookies } from 'cookie';
import express from 'express';
import type { CookieOptions, Request, Response, Router } from 'express';
import { admit } from '../../actions/access/admit.ts';
import type { Launch } from '../../lti/claims.ts';
import { publicKeySet } from '../../lti/keys.ts';
import { LaunchError } from '../../lti/launch-error.ts';
import { LOGIN_LIFETIME, finishLogin, logins, startLogin } from '../../lti/login.ts';
import { launchUrl, toolConfig } from '../../lti/tool-config.ts';
import { verifyLaunch } from '../../lti/verify.ts';
import { findSchool } from '../../store/schools.ts';
import type { School } from '../../store/schools.ts';
import { TOKEN_PATTERN } from '../../store/secrets.ts';
import type { Config } from '../../system/config.ts';
import type { PageReply } from '../shell/reply.ts';
import type { GuardedPages } from '../shell/guards.ts';
import { acceptForm, formOf, queryOf } from '../shell/limits.ts';
import { launches } from '../shell/monitoring.ts';
import { relay, sendReply } from '../shell/render.ts';
import type { CanvasStorage, Visitor } from '../shell/render.ts';

// A partitioned cookie survives the blocking of third-party cookies. The prefix keeps the school's
// other hosts from planting one.
const COOKIE: CookieOptions = { secure: true, httpOnly: true, sameSite: 'none', partitioned: true };
const cookieName = (state: string): string => `__Host-kith-${state}`;

async function registered(schoolId: unknown): Promise<School> {
  const school = await findSchool(String(schoolId));
  if (!school) throw new LaunchError('unregistered');
  return school;
}

function storageOf(school: School, frame: string, state: string): Omit<CanvasStorage, 'subject'> {
  const origins = [new URL(school.authorizeUrl).origin, school.canvasUrl];
  // Canvas allows a tool 4,096 characters and expires nothing, so launches take turns at 64 keys.
  return { frame, origins, key: `kith-${state.charAt(0)}` };
}

async function logIn(config: Config, request: Request, response: Response): Promise<void> {
  const school = await registered(request.params.schoolId);
  const fields = request.method === 'POST' ? formOf(request) : queryOf(request);
  const { state, proof, storageTarget, authorizeUrl } = await startLogin(config, school, fields);
  response.cookie(cookieName(state), proof, { ...COOKIE, maxAge: LOGIN_LIFETIME });
  if (!storageTarget) {
    response.redirect(authorizeUrl);
    return;
  }
  const storage = { ...storageOf(school, storageTarget, state), value: proof };
  await sendReply(
    request,
    response,
    relay(authorizeUrl, null, { ...storage, subject: 'lti.put_data' }),
  );
}

/** With no cookie, a page fetches the proof from Canvas's storage and posts the launch again. */
async function askStorage(config: Config, state: string, token: string): Promise<PageReply> {
  const login = await logins.peek(state);
  if (!login) throw new LaunchError('used');
  if (!login.storageTarget) throw new LaunchError('browser');
  const storage = storageOf(await registered(login.schoolId), login.storageTarget, state);
  const fields = { state, id_token: token, proof: '' };
  return relay(launchUrl(config), fields, { ...storage, subject: 'lti.get_data' });
}

/** Shows that the browser which brings a launch is the one that began its login. */
function proofOf(config: Config, request: Request, state: string): string | null {
  const cookie = parseCookies(request.get('Cookie') ?? '')[cookieName(state)];
  if (cookie) return cookie;
  const posted = formOf(request).get('proof');
  if (posted !== null && request.get('Origin') !== config.url) throw new LaunchError('browser');
  return posted;
}

function landingPath({ school, session }: Omit<Visitor, 'token'>, { cardStudentId }: Launch): string {
  switch (session.audience) {
    case 'staff':
      return cardStudentId ? `/students/${cardStudentId}` : '/this-week';
    case 'student':
      return '/student';
    case 'editor':
      return '/deep-link';
    case 'admin':
      return school.apiKey ? '/admin' : '/admin/api-key';
  }
}

async function launch(
  config: Config,
  pages: GuardedPages,
  request: Request,
  response: Response,
): Promise<void> {
  const form = formOf(request);
  if (form.has('error')) throw new LaunchError('canvas');
  const [state, token] = [form.get('state') ?? '', form.get('id_token')];
  if (!TOKEN_PATTERN.test(state) || !token) throw new LaunchError('malformed');

  const proof = proofOf(config, request, state);
  if (proof === null) return sendReply(request, response, await askStorage(config, state, token));
  response.clearCookie(cookieName(state), COOKIE);

  const login = await finishLogin(state, proof);
  const school = await registered(login.schoolId);
  const verified = await verifyLaunch(school, login, token);
  const visit = { school, ...(await admit(school, verified)) };
  launches.inc({ outcome: visit.session.audience });
  await pages.enter(request, response, visit, landingPath(visit, verified));
}

export function launchRoutes(config: Config, pages: GuardedPages): Router {
  const form = acceptForm('64kb');
  return express
    .Router()
    .get('/lti/:schoolId/config.json', async (request, response) => {
      response.json(toolConfig(config, (await registered(request.params.schoolId)).id));
    })
    .get('/lti/:schoolId/keys', async (request, response) => {
      response.json(publicKeySet(await registered(request.params.schoolId)));
    })
    .get('/lti/:schoolId/login', (request, response) => logIn(config, request, response))
    .post('/lti/:schoolId/login', form, (request, response) => logIn(config, request, response))
    .post('/lti/launch', form, (request, response) => launch(config, pages, request, response));
}

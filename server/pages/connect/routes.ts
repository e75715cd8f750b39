import { Router } from 'express';
import { askConsent, connect, scopesToRenew } from '../../actions/connection/connect.ts';
import type { CourseContext } from '../shell/context.ts';
import { allow } from '../shell/guards.ts';
import { fragment, leave, page, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';
import { following } from '../updates/news.ts';

export type ConnectionStage = 'new' | 'dead' | 'unconfirmed' | 'outdated' | 'syncing' | 'connected';

const TITLES: Record<ConnectionStage, string> = {
  new: 'Connect Canvas',
  dead: 'Reconnect Canvas',
  unconfirmed: 'Confirm who you are',
  outdated: 'Reconnect Canvas',
  syncing: 'Reading your course',
  connected: 'Canvas is connected',
};

function stageOf({ stored: { connection, generation }, session }: CourseContext): ConnectionStage {
  if (!connection) return 'new';
  if (connection.dead) return 'dead';
  if (session.unconfirmed) return 'unconfirmed';
  if (!generation?.scoredAt) return 'syncing';
  return connection.lacksScopes ? 'outdated' : 'connected';
}

async function showConnection(context: CourseContext): Promise<PageReply> {
  const stage = stageOf(context);
  const scopes = await scopesToRenew(context.school, context.stored);
  const updates = following(context);
  return page('connect/index', { title: TITLES[stage], stage, scopes, updates });
}

function showProgress(context: CourseContext): PageReply {
  const stage = stageOf(context);
  if (stage === 'syncing') return fragment('connect/progress', {});
  return redirect(stage === 'connected' || stage === 'outdated' ? '/this-week' : '/connect');
}

// Without a first sync, the week's page leads on to its progress.
async function connectCourse(context: CourseContext): Promise<PageReply> {
  const { config, school, stored, session } = context;
  const path = '/this-week';
  if (await connect(config, school, stored, session)) return redirect(path);
  const syncs = stageOf(context) !== 'unconfirmed';
  return leave(await askConsent(config, school, { session, syncs, path }));
}

export const connectPage = inCourse(showConnection);

export const connectRoutes = Router()
  .get('/connect', allow('staff', { unconfirmed: true }), serve(connectPage))
  .get('/connect/progress', allow('staff', { background: true }), serve(inCourse(showProgress)))
  .post('/connect', allow('staff', { unconfirmed: true }), serve(inCourse(connectCourse)));

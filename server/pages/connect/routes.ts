import { Router } from 'express';
import { askConsent, connect } from '../../actions/connection/connect.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { CourseContext } from '../shell/context.ts';
import { allow } from '../shell/guards.ts';
import { fragment, leave, page, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';
import { following } from '../updates/news.ts';

export type ConnectionStage = 'new' | 'dead' | 'syncing' | 'connected';

const TITLES: Record<ConnectionStage, string> = {
  new: 'Connect Canvas',
  dead: 'Reconnect Canvas',
  syncing: 'Reading your course',
  connected: 'Canvas is connected',
};

function stageOf({ connection, generation }: StoredCourse): ConnectionStage {
  if (!connection) return 'new';
  if (connection.dead) return 'dead';
  return generation?.scoredAt ? 'connected' : 'syncing';
}

function showConnection(context: CourseContext): PageReply {
  const stage = stageOf(context.stored);
  return page('connect/index', { title: TITLES[stage], stage, updates: following(context) });
}

function showProgress({ stored }: CourseContext): PageReply {
  const stage = stageOf(stored);
  if (stage === 'syncing') return fragment('connect/progress', {});
  return redirect(stage === 'connected' ? '/this-week' : '/connect');
}

// Without a first sync, the week's page leads on to its progress.
async function connectCourse({
  config,
  school,
  stored,
  session,
}: CourseContext): Promise<PageReply> {
  const path = '/this-week';
  if (await connect(config, school, stored, session.userId)) return redirect(path);
  return leave(await askConsent(config, school, { session, syncs: true, path }));
}

export const connectPage = inCourse(showConnection);

export const connectRoutes = Router()
  .get('/connect', allow('staff'), serve(connectPage))
  .get('/connect/progress', allow('staff', { background: true }), serve(inCourse(showProgress)))
  .post('/connect', allow('staff'), serve(inCourse(connectCourse)));

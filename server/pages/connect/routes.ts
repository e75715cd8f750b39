import { askConsent, connect } from '../../actions/connection/connect.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { fragment, leave, page, redirect } from '../shell/reply.ts';
import type { PageReply, Route, StaffContext } from '../shell/reply.ts';

const TITLES = {
  new: 'Connect Canvas',
  dead: 'Reconnect Canvas',
  syncing: 'Reading your course',
  connected: 'Canvas is connected',
};

function stageOf({ connection, generation }: StoredCourse): keyof typeof TITLES {
  if (!connection) return 'new';
  if (connection.dead) return 'dead';
  return generation?.blobs.snapshot ? 'connected' : 'syncing';
}

function showConnection({ course }: StaffContext): PageReply {
  const stage = stageOf(course);
  return page('connect/index', { title: TITLES[stage], stage });
}

function showProgress({ course }: StaffContext): PageReply {
  const stage = stageOf(course);
  if (stage === 'syncing') return fragment('connect/progress', {});
  return redirect(stage === 'connected' ? '/this-week' : '/connect');
}

// Without a first sync, the week's page leads on to its progress.
async function connectCourse({ config, school, course, session }: StaffContext): Promise<PageReply> {
  const path = '/this-week';
  if (await connect(config, school, course, session.userId)) return redirect(path);
  return leave(await askConsent(config, school, { session, syncs: true, path }));
}

export const connectRoutes: Route[] = [
  { method: 'get', path: '/connect', audience: 'staff', handle: showConnection },
  { method: 'get', path: '/connect/progress', audience: 'staff', handle: showProgress },
  { method: 'post', path: '/connect', audience: 'staff', handle: connectCourse },
];

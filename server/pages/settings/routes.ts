import { stringify } from 'node:querystring';
import { Router } from 'express';
import { disconnectCourse } from '../../actions/connection/disconnect.ts';
import { saveSettings } from '../../store/courses.ts';
import { requestWork } from '../../store/work.ts';
import { staffPage } from '../frame/frame.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import type { CourseContext } from '../shell/context.ts';
import { allow } from '../shell/guards.ts';
import { nothing, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { inCourse, serve } from '../shell/serve.ts';
import { settingsChanges } from './form.ts';
import { settingsView } from './view.ts';

async function save(staff: Staff): Promise<PageReply> {
  const { stored } = staff;
  const { changes, replaced } = settingsChanges(staff);
  await saveSettings(stored.key, changes);
  // Scores and the text of submissions are read from Canvas only for the chosen assignments.
  if ('grades' in changes || 'goalAssignmentIds' in changes) await requestWork(stored.key, 'full');
  await requestWork(stored.key, 'rescore');
  return redirect(`/settings?${stringify({ saved: '', replaced })}`);
}

async function syncNow({ stored }: CourseContext): Promise<PageReply> {
  await requestWork(stored.key, 'full');
  return nothing();
}

async function disconnect({ config, stored }: CourseContext): Promise<PageReply> {
  await disconnectCourse(config, stored);
  return redirect('/connect');
}

const show = (staff: Staff): PageReply =>
  staffPage(staff, 'settings/index', { title: 'Settings', ...settingsView(staff) });
const wholeCourse = allow('staff', { wholeCourse: true });

export const settingsRoutes = Router()
  .get('/settings', wholeCourse, serve(withClass(show, { filtered: false })))
  .post('/settings', wholeCourse, serve(withClass(save, { filtered: false })))
  .post('/settings/sync', wholeCourse, serve(inCourse(syncNow)))
  .post('/settings/disconnect', wholeCourse, serve(inCourse(disconnect)));

import { isDeepStrictEqual } from 'node:util';
import { disconnectCourse } from '../../actions/connection/disconnect.ts';
import type { CourseSettings } from '../../course/settings.ts';
import { saveSettings } from '../../store/courses.ts';
import { requestWork } from '../../store/work.ts';
import { page, redirect } from '../shell/reply.ts';
import type { PageReply, Route, StaffContext } from '../shell/reply.ts';
import { staffPage } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { settingsFrom } from './form.ts';
import { settingsView } from './view.ts';

async function save(staff: Staff): Promise<PageReply> {
  const { stored } = staff;
  const settings = settingsFrom(staff);
  await saveSettings(stored.key, settings);
  if (needsNewFacts(stored.settings, settings)) await requestWork(stored.key, 'full');
  await requestWork(stored.key, 'rescore');
  return redirect('/settings?saved');
}

/** Scores and the text of submissions are read from Canvas only for the chosen assignments. */
function needsNewFacts(before: CourseSettings, after: CourseSettings): boolean {
  return !isDeepStrictEqual(
    [before.grades, before.goalAssignmentIds],
    [after.grades, after.goalAssignmentIds],
  );
}

async function syncNow({ course }: StaffContext): Promise<PageReply> {
  await requestWork(course.key, 'full');
  return redirect('/settings?syncing');
}

async function disconnect({ config, course }: StaffContext): Promise<PageReply> {
  await disconnectCourse(config, course);
  return redirect('/connect');
}

const show = (staff: Staff): PageReply =>
  page('settings/index', { title: 'Settings', ...settingsView(staff) });
const forWholeCourse = { audience: 'staff', wholeCourse: true } as const;

export const settingsRoutes: Route[] = [
  {
    ...forWholeCourse,
    method: 'get',
    path: '/settings',
    handle: staffPage(show, { filtered: false }),
  },
  {
    ...forWholeCourse,
    method: 'post',
    path: '/settings',
    handle: staffPage(save, { filtered: false }),
  },
  { ...forWholeCourse, method: 'post', path: '/settings/sync', handle: syncNow },
  { ...forWholeCourse, method: 'post', path: '/settings/disconnect', handle: disconnect },
];

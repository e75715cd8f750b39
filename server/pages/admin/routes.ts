import type { Route } from '../shell/reply.ts';
import { showAudit } from './audit-log.ts';
import { showCourses } from './courses.ts';
import { downloadRecords, eraseRecords, showRecords } from './records.ts';
import { saveSwitches, showSwitches } from './switches.ts';

export const adminRoutes: Route[] = [
  { method: 'get', path: '/admin', audience: 'admin', handle: showCourses },
  { method: 'get', path: '/admin/privacy', audience: 'admin', handle: showSwitches },
  { method: 'post', path: '/admin/privacy', audience: 'admin', handle: saveSwitches },
  { method: 'get', path: '/admin/records', audience: 'admin', handle: showRecords },
  { method: 'get', path: '/admin/records/export', audience: 'admin', handle: downloadRecords },
  { method: 'post', path: '/admin/records/erase', audience: 'admin', handle: eraseRecords },
  { method: 'get', path: '/admin/audit', audience: 'admin', handle: showAudit },
];

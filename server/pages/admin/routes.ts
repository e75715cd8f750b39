import { Router } from 'express';
import { allow } from '../shell/guards.ts';
import { serve } from '../shell/serve.ts';
import { saveApiKey, showApiKey } from './api-key.ts';
import { showAudit } from './audit-log.ts';
import { downloadCheck, showCheck, startCheck } from './check.ts';
import { retryCourse, showCourses } from './courses.ts';
import { downloadParticipation, showParticipation } from './participation.ts';
import { downloadRecords, eraseRecords, restoreStaffAccess, showRecords } from './records.ts';
import { saveSwitches, showSwitches } from './switches.ts';

export const adminRoutes = Router()
  .get('/admin', allow('admin'), serve(showCourses))
  .post('/admin/retry', allow('admin'), serve(retryCourse))
  .get('/admin/participation', allow('admin'), serve(showParticipation))
  .get('/admin/participation.csv', allow('admin'), serve(downloadParticipation))
  .get('/admin/privacy', allow('admin'), serve(showSwitches))
  .post('/admin/privacy', allow('admin'), serve(saveSwitches))
  .get('/admin/records', allow('admin'), serve(showRecords))
  .get('/admin/records/export', allow('admin'), serve(downloadRecords))
  .post('/admin/records/erase', allow('admin'), serve(eraseRecords))
  .post('/admin/records/restore', allow('admin'), serve(restoreStaffAccess))
  .get('/admin/audit', allow('admin'), serve(showAudit))
  .get('/admin/check', allow('admin'), serve(showCheck))
  .post('/admin/check', allow('admin'), serve(startCheck))
  .get('/admin/check/report', allow('admin'), serve(downloadCheck))
  .get('/admin/api-key', allow('admin'), serve(showApiKey))
  .post('/admin/api-key', allow('admin'), serve(saveApiKey));

import { Router } from 'express';
import { z } from 'zod';
import type { postsFile, researchArchive } from '../../actions/exports/downloads.ts';
import { runInProcess } from '../../jobs/processes.ts';
import { staffPage } from '../frame/frame.ts';
import { auditStaff, withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, present } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { download, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { studyLocals } from '../study/routes.ts';

const DOWNLOADS = new URL('../../actions/exports/downloads', import.meta.url);

const showResearch = async (staff: Staff): Promise<PageReply> =>
  staffPage(staff, 'research/index', { title: 'Research', ...(await studyLocals(staff)) });

async function downloadTables(staff: Staff): Promise<PageReply> {
  const { names: hasNames } = parse(z.object({ names: present }), staff.query);
  const archive = await runInProcess<typeof researchArchive>(DOWNLOADS, 'researchArchive', [
    staff.stored.key,
    staff.sectionLimit,
    hasNames,
  ]);
  const detail = `research tables with ${hasNames ? 'names' : 'pseudonyms'}`;
  await auditStaff(staff, { action: 'export', detail });
  return download(hasNames ? 'kith-tables-with-names.zip' : 'kith-tables.zip', archive);
}

async function downloadPosts(staff: Staff): Promise<PageReply> {
  const file = await runInProcess<typeof postsFile>(DOWNLOADS, 'postsFile', [
    staff.stored.key,
    staff.sectionLimit,
  ]);
  await auditStaff(staff, { action: 'export', detail: 'posts file' });
  return download('kith-posts.csv', file);
}

export const researchRoutes = Router()
  .get('/research', allow('staff'), serve(withClass(showResearch, { filtered: false })))
  .get(
    '/research/tables.zip',
    allow('staff'),
    serve(withClass(downloadTables, { filtered: false })),
  )
  .get('/research/posts.csv', allow('staff'), serve(withClass(downloadPosts, { filtered: false })))
  .get(
    '/study',
    allow('staff'),
    serve(() => redirect('/research')),
  );

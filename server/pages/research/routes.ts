import { Router } from 'express';
import { staffPage } from '../frame/frame.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { studyView } from '../study/routes.ts';

const showResearch = async (staff: Staff): Promise<PageReply> =>
  staffPage(staff, 'research/index', { title: 'Research', ...(await studyView(staff)) });

export const researchRoutes = Router()
  .get('/research', allow('staff'), serve(withClass(showResearch, { filtered: false })))
  .get(
    '/study',
    allow('staff'),
    serve(() => redirect('/research')),
  );

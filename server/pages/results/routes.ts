import { Router } from 'express';
import { accuracyView } from '../accuracy/view.ts';
import { staffPage } from '../frame/frame.ts';
import { impactView } from '../impact/view.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';

async function showResults(staff: Staff): Promise<PageReply> {
  const [accuracy, impact] = await Promise.all([accuracyView(staff), impactView(staff)]);
  return staffPage(staff, 'results/index', { title: 'Results', ...accuracy, ...impact });
}

const moved = serve(() => redirect('/results'));

export const resultsRoutes = Router()
  .get('/results', allow('staff'), serve(withClass(showResults)))
  .get('/accuracy', allow('staff'), moved)
  .get('/impact', allow('staff'), moved);

import { Router } from 'express';
import { z } from 'zod';
import { saveFilter } from '../../store/entered/staff-filters.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { backPath } from '../shell/places.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { withClass } from './staff.ts';
import type { Staff } from './staff.ts';

const filterForm = z.object({ filter: text, back: text });

async function chooseFilter({ form, scope, stored, session }: Staff): Promise<PageReply> {
  const { filter: chosen, back } = parse(filterForm, form);
  const filter = scope.filters.find(({ value }) => value === chosen);
  await saveFilter(stored.key, session.userId, filter?.value ?? '');
  return redirect(backPath(back));
}

export const scopeRoutes = Router().post('/filter', allow('staff'), serve(withClass(chooseFilter)));

import { saveFilter } from '../../store/staff-filters.ts';
import { fragment, redirect } from '../shell/reply.ts';
import type { PageReply, Route } from '../shell/reply.ts';
import { choicesIn, knownPage } from '../frame/frame.ts';
import { staffPage } from './staff.ts';
import type { Staff } from './staff.ts';

async function chooseFilter({ form, scope, stored, session }: Staff): Promise<PageReply> {
  const filter = scope.filters.find(({ value }) => value === form.get('filter'));
  await saveFilter(stored.key, session.userId, filter?.value ?? '');
  const choices = new URLSearchParams(choicesIn(form)).toString();
  return redirect(knownPage(form.get('back')) + (choices && `?${choices}`));
}

export const staffRoutes: Route[] = [
  { method: 'post', path: '/filter', audience: 'staff', handle: staffPage(chooseFilter) },
  {
    method: 'get',
    path: '/freshness',
    audience: 'staff',
    handle: ({ query }) =>
      fragment('staff/freshness', {
        shown: Number(query.get('shown')),
        back: knownPage(query.get('back')),
      }),
  },
];

import { group } from 'd3-array';
import { Router } from 'express';
import { loadDetails } from '../../actions/published/load.ts';
import { addImpact, noImpact } from '../../analysis/suggestions/cards/impact.ts';
import type { Impact } from '../../analysis/suggestions/cards/impact.ts';
import { weekAt } from '../../course/calendar.ts';
import { listCardViews } from '../../store/card-views.ts';
import { chunksOf } from '../../store/rebuildable/collection.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { staffPage } from '../frame/frame.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';

/** Few enough that counting their cards does not hold up other requests. */
const STUDENTS_PER_LOAD = 200;

async function impactFor({ stored, scope, overall: { calendar } }: Staff): Promise<Impact> {
  const impact = noImpact(calendar);
  for (const ids of chunksOf([...scope.ids], STUDENTS_PER_LOAD)) {
    const views = group(await listCardViews(stored.key, ids), ({ studentId }) => studentId);
    for (const [id, { joins }] of await loadDetails(stored, [...views.keys()], ['joins'])) {
      addImpact(impact, calendar, views.get(id)!, joins);
    }
  }
  return impact;
}

async function impactPage(staff: Staff): Promise<PageReply> {
  const impact = await impactFor(staff);
  const first = Math.max(
    0,
    impact.weeks.findIndex(({ shown }) => shown > 0),
  );
  const weeks = impact.weeks.slice(first);
  const chart =
    impact.cards.shown > 0 &&
    weeks.length > 1 &&
    weeklyChart({
      title: 'Cards by the week in which they first showed',
      weeks: weekLabelsOf(staff).slice(first),
      kind: 'lines',
      series: [
        { name: 'Shown', values: weeks.map(({ shown }) => shown) },
        { name: 'Opened', values: weeks.map(({ opened }) => opened) },
        { name: 'Joined', values: weeks.map(({ joined }) => joined) },
      ],
    });
  const classSize = staff.scope.students.length;
  const weekUnderWay = weekAt(staff.overall.calendar, staff.now) >= 0;
  return staffPage(staff, 'impact/index', {
    title: 'Did it help?',
    impact,
    chart,
    weekUnderWay,
    classSize,
  });
}

export const impactRoutes = Router().get('/impact', allow('staff'), serve(withClass(impactPage)));

import { Router } from 'express';
import { measureImpact } from '../../analysis/suggestions/cards/impact.ts';
import type { Impact } from '../../analysis/suggestions/cards/impact.ts';
import { memo } from '../../course/memo.ts';
import { weekIndexAt } from '../../course/weeks.ts';
import { listCardViews } from '../../store/card-views.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { staffPage } from '../frame/frame.ts';
import type { Scope } from '../scope/whole-course.ts';
import { withClass } from '../scope/whole-course.ts';
import type { Staff } from '../scope/whole-course.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';

/** More cards than this are counted once for each sync, and not at every visit. */
const COUNTED_AFRESH = 1000;

const keptFor = memo((_scope: Scope): { impact?: Impact } => ({}));

async function impactFor({ stored, course, scope }: Staff): Promise<Impact> {
  const kept = keptFor(scope);
  if (kept.impact) return kept.impact;
  const views = await listCardViews({ courseKey: stored.key });
  const inScope = views.filter(({ studentId }) => scope.ids.has(studentId));
  const impact = measureImpact(course, inScope);
  if (views.length > COUNTED_AFRESH) kept.impact = impact;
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
  const weekUnderWay = weekIndexAt(staff.course, staff.now) >= 0;
  return staffPage(staff, 'impact/index', {
    title: 'Did it help?',
    impact,
    chart,
    weekUnderWay,
    classSize,
  });
}

export const impactRoutes = Router().get('/impact', allow('staff'), serve(withClass(impactPage)));

import { group } from 'd3-array';
import { loadDetails } from '../../actions/published/load.ts';
import { addImpact, noImpact } from '../../analysis/suggestions/cards/impact.ts';
import type { Impact } from '../../analysis/suggestions/cards/impact.ts';
import { weekAt } from '../../course/calendar.ts';
import { chunksOf } from '../../course/chunks.ts';
import { memo } from '../../course/memo.ts';
import { listCardViews } from '../../store/observed/card-views.ts';
import { weeklyChart } from '../charts/weekly.ts';
import { weekLabelsOf } from '../format/dates.ts';
import type { Scope } from '../scope/scope.ts';
import type { Staff } from '../scope/staff.ts';
import type { ImpactLocals } from './locals.ts';

/** Few enough that their cards are counted and freed without holding up other requests. */
const STUDENTS_PER_LOAD = 40;
/** A larger class is counted once for each sync, and not at every visit. */
const MOST_STUDENTS_COUNTED_AFRESH = 200;

const keptImpact = memo(countImpact);

async function countImpact(scope: Scope): Promise<Impact> {
  const {
    source,
    overall: { calendar },
  } = scope;
  const impact = noImpact(calendar);
  for (const ids of chunksOf([...scope.ids], STUDENTS_PER_LOAD)) {
    const views = group(await listCardViews(source.key, ids), ({ studentId }) => studentId);
    for (const [id, { joins }] of await loadDetails(source, [...views.keys()], ['joins'])) {
      addImpact(impact, calendar, views.get(id) ?? [], joins);
    }
  }
  return impact;
}

export async function impactView(staff: Staff): Promise<ImpactLocals> {
  const classSize = staff.scope.students.length;
  const impact = await (classSize > MOST_STUDENTS_COUNTED_AFRESH ? keptImpact : countImpact)(
    staff.scope,
  );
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
  const weekUnderWay = weekAt(staff.overall.calendar, staff.now) >= 0;
  return { impact, chart, weekUnderWay, classSize };
}

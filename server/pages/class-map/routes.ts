import { cross } from 'd3-array';
import { Router } from 'express';
import { z } from 'zod';
import { loadSurvey } from '../../actions/published/load.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import { memo } from '../../course/memo.ts';
import type { Id, Person } from '../../course/record.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { counted } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import type { Scope } from '../scope/scope.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { loadWorkingTimes } from '../scope/working-times.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { drawMap } from './drawing.ts';
import type { Drawing } from './drawing.ts';
import type { Arrangement, DotPath, Period } from './locals.ts';
import { loadNetwork, placeNetwork } from './network.ts';
import { listByWorkingTime } from './working-times.ts';
import type { WorkingTimeRow } from './working-times.ts';

const ISOLATES_NAMED = 12;
/** The map opens on this many finished weeks of class, and the week under way. */
const RECENT_WEEKS = 2;

interface ClassMap {
  drawing: Drawing;
  isolates: Person[];
  pairs: number;
  workingTimes: WorkingTimeRow[] | null;
}

const classMapOf = memo(
  async (scope: Scope, arrangement: Arrangement, period: Period): Promise<ClassMap> => {
    const [network, layout] = await Promise.all([
      loadNetwork(scope, period),
      loadSurvey(scope.source, 'layout'),
    ]);
    const places =
      arrangement === 'network'
        ? await placeNetwork(network, layout?.network ?? [])
        : (layout?.similarity ?? []).filter(({ id }) => scope.ids.has(id));
    // Ties have no bearing on similarity's places, and would only hide them.
    const ties = arrangement === 'network' ? network.ties : [];
    const times = arrangement === 'network' ? undefined : await loadWorkingTimes(scope);
    return {
      drawing: await drawMap(scope.students, places, { ...network, ties }, times),
      workingTimes: times ? listByWorkingTime(scope.students, times) : null,
      isolates: scope.students.filter(({ id }) => !network.connectedIds.has(id)),
      pairs: network.ties.length,
    };
  },
);

const mapQuery = z.object({
  period: text,
  arrange: z.enum(['network', 'similarity']).catch('network'),
});

function periodsOf(staff: Staff): [Period, ...Period[]] {
  const labels = weekLabelsOf(staff);
  const weeks = labels.map((label, index): Period => ({
    value: `week-${index + 1}`,
    label: `Week of ${label}`,
    weeks: [index, index],
  }));
  const first = weeksOfClass(staff.overall.calendar).at(-RECENT_WEEKS) ?? 0;
  return [
    {
      value: 'recent',
      label: `The weeks since ${labels[first] ?? ''}`,
      weeks: [first, labels.length - 1],
    },
    { value: 'all', label: 'The whole course', weeks: null },
    ...weeks.reverse(),
  ];
}

/** One path for each look that a dot can have. The flagged come last, so that they lie on top. */
function dotPaths({ dots }: Drawing, flagged: Set<Id>): DotPath[] {
  return cross([false, true], [false, true], (isFlagged, isolated) => {
    const alike = dots.filter(
      (dot) => dot.isolated === isolated && flagged.has(dot.id) === isFlagged,
    );
    return { isFlagged, isolated, path: alike.map(({ path }) => path).join('') };
  });
}

async function showClassMap(staff: Staff): Promise<PageReply> {
  const { scope } = staff;
  const { period: chosen, arrange: arrangement } = parse(mapQuery, staff.query);
  const periods = periodsOf(staff);
  const period = periods.find(({ value }) => value === chosen) ?? periods[0];
  const { drawing, isolates, pairs, workingTimes } = await classMapOf(scope, arrangement, period);
  const { flaggedIds } = await loadFlags(staff);
  const connected = (scope.students.length - isolates.length).toLocaleString('en-US');
  return staffPage(staff, 'class-map/index', {
    title: 'Class map',
    hasStudents: scope.students.length > 0,
    periods,
    period,
    arrangement,
    drawing,
    dotPaths: dotPaths(drawing, new Set(flaggedIds)),
    summary: `${connected} of ${counted(scope.students.length, 'student')} had an exchange, in ${counted(pairs, 'pair')}.`,
    isolates: isolates.slice(0, ISOLATES_NAMED).map(personView),
    isolateCount: isolates.length,
    workingTimes,
  });
}

export const classMapRoutes = Router().get(
  '/class-map',
  allow('staff'),
  serve(withClass(showClassMap)),
);

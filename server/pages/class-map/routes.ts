import { cross } from 'd3-array';
import { Router } from 'express';
import { z } from 'zod';
import { memo } from '../../course/memo.ts';
import type { Id, Person } from '../../course/record.ts';
import { WEEK } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { counted } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import type { Scope } from '../scope/scope.ts';
import { withClass } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { drawMap } from './drawing.ts';
import type { Drawing } from './drawing.ts';
import type { Arrangement, DotPath, Period } from './locals.ts';
import { networkIn, placeNetwork } from './network.ts';

const ISOLATES_NAMED = 12;

interface ClassMap {
  drawing: Drawing;
  isolates: Person[];
  pairs: number;
}

const classMapsOf = memo((survey: Staff['survey']) =>
  memo((scope: Scope, arrangement: Arrangement, period: Period): ClassMap => {
    const network = networkIn(scope, period.span);
    const places =
      arrangement === 'network'
        ? placeNetwork(network, survey.layout.network)
        : survey.layout.similarity.filter(({ id }) => scope.ids.has(id));
    // Ties have no bearing on similarity's places, and would only hide them.
    const ties = arrangement === 'network' ? network.ties : [];
    return {
      drawing: drawMap(scope.students, places, { ...network, ties }),
      isolates: scope.students.filter(({ id }) => !network.exchanges.has(id)),
      pairs: network.ties.length,
    };
  }),
);

const mapQuery = z.object({
  period: text,
  arrange: z.enum(['network', 'similarity']).catch('network'),
});

function periodsOf({ course }: Staff): [Period, ...Period[]] {
  const weeks = weeksOf(course).map((span, index) => ({
    value: `week-${index + 1}`,
    label: `Week of ${weekLabelsOf(course)[index] ?? ''}`,
    span,
  }));
  const end = Math.min(course.asOf + 1, weeks.at(-1)?.span.to ?? Infinity);
  return [
    { value: 'recent', label: 'The last two weeks', span: { from: end - 2 * WEEK, to: end } },
    { value: 'all', label: 'The whole course', span: { from: -Infinity, to: Infinity } },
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
  const { scope, survey } = staff;
  const { period: chosen, arrange: arrangement } = parse(mapQuery, staff.query);
  const periods = periodsOf(staff);
  const period = periods.find(({ value }) => value === chosen) ?? periods[0];
  const { drawing, isolates, pairs } = classMapsOf(survey)(scope, arrangement, period);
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
  });
}

export const classMapRoutes = Router().get(
  '/class-map',
  allow('staff'),
  serve(withClass(showClassMap)),
);

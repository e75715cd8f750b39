import { cross } from 'd3-array';
import { WEEK } from '../../course/time.ts';
import type { Span } from '../../course/time.ts';
import { weeksOf } from '../../course/weeks.ts';
import type { Id, Person } from '../../course/record.ts';
import { page } from '../shell/reply.ts';
import type { PageReply, Route } from '../shell/reply.ts';
import { weekLabelsOf } from '../format/dates.ts';
import { staffPage } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { personView } from '../format/person.ts';
import { scoped } from '../scope/scope.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { counted } from '../format/labels.ts';
import { drawMap } from './drawing.ts';
import type { Drawing } from './drawing.ts';
import { networkIn, placeNetwork } from './network.ts';

const ISOLATES_NAMED = 12;

type Arrangement = 'network' | 'similarity';

interface Period {
  value: string;
  label: string;
  span: Span;
}

interface ClassMap {
  drawing: Drawing;
  isolates: Person[];
  pairs: number;
}

const mapsOf = scoped(() => new Map<string, ClassMap>());

function classMap({ scope, survey }: Staff, arrangement: Arrangement, period: Period): ClassMap {
  const key = `${arrangement} ${period.value}`;
  const kept = mapsOf(scope).get(key);
  if (kept) return kept;
  const network = networkIn(scope, period.span);
  const places =
    arrangement === 'network'
      ? placeNetwork(network, survey.layout.network)
      : survey.layout.similarity.filter(({ id }) => scope.ids.has(id));
  // Ties have no bearing on similarity's places, and would only hide them.
  const ties = arrangement === 'network' ? network.ties : [];
  const map = {
    drawing: drawMap(scope.students, places, { ...network, ties }),
    isolates: scope.students.filter(({ id }) => !network.exchanges.has(id)),
    pairs: network.ties.length,
  };
  mapsOf(scope).set(key, map);
  return map;
}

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

interface DotPath {
  isFlagged: boolean;
  isolated: boolean;
  path: string;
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
  const { query, scope } = staff;
  const periods = periodsOf(staff);
  const period = periods.find(({ value }) => value === query.get('period')) ?? periods[0];
  const arrangement = query.get('arrange') === 'similarity' ? 'similarity' : 'network';
  const { drawing, isolates, pairs } = classMap(staff, arrangement, period);
  const { flaggedIds } = await loadFlags(staff);
  const connected = (scope.students.length - isolates.length).toLocaleString('en-US');
  return page('class-map/index', {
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

export const classMapRoutes: Route[] = [
  { method: 'get', path: '/class-map', audience: 'staff', handle: staffPage(showClassMap) },
];

import { stringify } from 'node:querystring';
import { cross, rollup } from 'd3-array';
import { Router } from 'express';
import { z } from 'zod';
import { loadSurvey } from '../../actions/published/load.ts';
import { weeksOfClass } from '../../course/calendar.ts';
import { counted } from '../../course/counted.ts';
import { memo } from '../../course/memo.ts';
import type { Id, Person } from '../../course/record.ts';
import { loadFlags } from '../follow-ups/state.ts';
import { weekLabelsOf } from '../format/dates.ts';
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
import { clustersOf } from './clusters.ts';
import type { Cluster, ClusterDrawing, MapPart } from './clusters.ts';
import { drawMap, MOST_LABELLED } from './drawing.ts';
import type { Drawing } from './drawing.ts';
import type { Arrangement, ClassMapLocals, DotPath, Period } from './locals.ts';
import { loadNetwork, placeNetwork } from './network.ts';
import type { ClassNetwork } from './network.ts';
import { listByWorkingTime } from './working-times.ts';

const ISOLATES_NAMED = 12;
/** The map opens on this many finished weeks of class, and the week under way. */
const RECENT_WEEKS = 2;

const wholeMapOf = memo(
  async (scope: Scope, arrangement: Arrangement, period: Period): Promise<MapPart> => {
    const [network, layout] = await Promise.all([
      loadNetwork(scope, period),
      loadSurvey(scope.source, 'layout'),
    ]);
    const places =
      arrangement === 'network'
        ? await placeNetwork(network, layout?.network ?? [])
        : (layout?.similarity ?? []).filter(({ id }) => scope.ids.has(id));
    return { network, places };
  },
);

const drawingOf = memo((scope: Scope) =>
  memo(async (part: MapPart | Cluster, arrangement: Arrangement): Promise<Drawing> => {
    const { network, places } = part;
    if ('students' in part)
      return drawMap(part.students, await placeNetwork(network, places), network);
    if (arrangement === 'network') return drawMap(scope.students, places, network);
    // Ties have no bearing on similarity's places, and would only hide them.
    return drawMap(scope.students, places, { ...network, ties: [] }, await loadWorkingTimes(scope));
  }),
);

/** Opens the numbered clusters, each within the last, for as long as they exist. */
async function openClusters(
  scope: Scope,
  whole: MapPart,
  numbers: number[],
): Promise<{ opened: Cluster[]; clustering: ClusterDrawing | null }> {
  const opened: Cluster[] = [];
  for (;;) {
    const clustering = await clustersOf(scope)(opened.at(-1) ?? whole);
    const next = clustering?.clusters.find(({ number }) => number === numbers[opened.length]);
    if (!next) return { opened, clustering };
    opened.push(next);
  }
}

function membersOf(students: Person[], { network }: MapPart): ClassMapLocals['members'] {
  if (network.connectedIds.size > MOST_LABELLED) return [];
  const connected = students.filter(({ id }) => network.connectedIds.has(id));
  const partners = rollup(
    network.ties.flatMap(({ ids }) => ids),
    ({ length }) => length,
    (id) => id,
  );
  return connected.map((student) => ({
    person: personView(student),
    partners: partners.get(student.id) ?? 0,
  }));
}

const mapQuery = z.object({
  cluster: text.transform((numbers) => numbers.split('-').map(Number)),
  period: text,
  time: text,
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
  const looks = cross([false, true], [false, true], (isFlagged, isolated) => ({
    isFlagged,
    isolated,
    path: '',
  }));
  for (const { id, isolated, path } of dots) {
    const look = looks[2 * Number(flagged.has(id)) + Number(isolated)];
    if (look) look.path += path;
  }
  return looks;
}

const isolatesOf = memo((scope: Scope) =>
  memo(({ connectedIds }: ClassNetwork) =>
    scope.students.filter(({ id }) => !connectedIds.has(id)),
  ),
);

async function showClassMap(staff: Staff): Promise<PageReply> {
  const { scope } = staff;
  const { period: chosen, arrange: arrangement, cluster, time } = parse(mapQuery, staff.query);
  const periods = periodsOf(staff);
  const period = periods.find(({ value }) => value === chosen) ?? periods[0];
  const whole = await wholeMapOf(scope, arrangement, period);
  const { opened, clustering } =
    arrangement === 'network'
      ? await openClusters(scope, whole, cluster)
      : { opened: [], clustering: null };
  const part = opened.at(-1);
  const drawing = clustering ? null : await drawingOf(scope)(part ?? whole, arrangement);
  const flaggedIds = new Set((await loadFlags(staff)).flaggedIds);
  const isolates = isolatesOf(scope)(whole.network);
  const connected = (scope.students.length - isolates.length).toLocaleString('en-US');
  const pairs = counted((part ?? whole).network.ties.length, 'pair');
  return staffPage(staff, 'class-map/index', {
    title: 'Class map',
    hasStudents: scope.students.length > 0,
    periods,
    period,
    arrangement,
    drawing: drawing && { ...drawing, dotPaths: dotPaths(drawing, flaggedIds) },
    clustering,
    opened: opened.map(({ number }) => number),
    mapPath: (numbers) =>
      `/class-map?${stringify({ period: period.value, ...(numbers.length > 0 && { cluster: numbers.join('-') }) })}`,
    flaggedIds,
    members: membersOf(part?.students ?? scope.students, part ?? whole),
    summary: part
      ? `${counted(part.students.length, 'student')}, ${part.about}, with ${pairs} among them.`
      : `${connected} of ${counted(scope.students.length, 'student')} had an exchange, in ${pairs}.`,
    isolates: isolates.slice(0, ISOLATES_NAMED).map(personView),
    isolateCount: isolates.length,
    workingTimes: arrangement === 'network' ? null : await listByWorkingTime(scope, time),
  });
}

export const classMapRoutes = Router().get(
  '/class-map',
  allow('staff'),
  serve(withClass(showClassMap)),
);

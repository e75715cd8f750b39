import { greatest, max, rollup, sort } from 'd3-array';
import { clusterStudents } from '../../analysis/class-map/clusters.ts';
import type { Position } from '../../analysis/class-map/layout.ts';
import { strongestTies, TieCounter } from '../../analysis/class-map/ties.ts';
import { memo } from '../../course/memo.ts';
import type { Id, Person } from '../../course/record.ts';
import { finishInTurns, forEachInTurns } from '../../system/turns.ts';
import type { Scope } from '../scope/scope.ts';
import { MOST_LABELLED, WIDTH } from './drawing.ts';
import type { ClassNetwork } from './network.ts';

const HEIGHT = 600;
const LARGEST_RADIUS = 54;
const TIES_PER_CLUSTER = 2;
/** A cluster is named after a section or group that holds this share of it. */
const MOSTLY = 0.7;

/** The connected students of the class or of one cluster, and the ties among them. */
export interface MapPart {
  places: Position[];
  network: ClassNetwork;
}

export interface Cluster extends MapPart {
  number: number;
  /** Ordered by name. */
  students: Person[];
  /** "mostly Section 2", or "around Ada Okonkwo" */
  about: string;
  x: number;
  y: number;
  radius: number;
}

export interface ClusterDrawing {
  width: number;
  height: number;
  clusters: Cluster[];
  lines: { path: string; width: number }[];
  /** The share of the pairs that lie within a cluster, in per cent. */
  within: number;
}

/** Null where the students are few enough to draw and name one by one. */
export const clustersOf = memo((scope: Scope) =>
  memo(async ({ places, network }: MapPart): Promise<ClusterDrawing | null> => {
    if (places.length <= MOST_LABELLED) return null;
    const parts = await finishInTurns(clusterStudents(places, network.ties));
    const clusterOf = new Map(
      parts.flatMap((ids, index) => ids.map((id): [Id, number] => [id, index])),
    );
    const inner = parts.map((ids): ClassNetwork => ({ ties: [], connectedIds: new Set(ids) }));
    const between = new TieCounter(parts.map((_, index) => String(index)));
    await forEachInTurns(network.ties, (tie) => {
      const [a = 0, b = 0] = tie.ids.map((id) => clusterOf.get(id));
      if (a === b) inner[a]?.ties.push(tie);
      else between.add(String(a), String(b));
    });

    // A ring, so that no two overlap however the class is tied.
    const clusters: Cluster[] = [];
    await forEachInTurns(inner.entries(), ([index, own]) => {
      const students = scope.students.filter(({ id }) => own.connectedIds.has(id));
      const angle =
        2 * Math.PI * (index / parts.length) - (parts.length === 2 ? Math.PI : Math.PI / 2);
      const share = students.length / (parts[0]?.length ?? 1);
      clusters.push({
        number: index + 1,
        students,
        network: own,
        places: places.filter(({ id }) => own.connectedIds.has(id)),
        about: aboutCluster(scope, students, own),
        x: Math.round(WIDTH / 2 + 0.4 * WIDTH * Math.cos(angle)),
        y: Math.round(HEIGHT / 2 + 0.39 * HEIGHT * Math.sin(angle)),
        radius: Math.round(LARGEST_RADIUS * Math.max(0.7, Math.sqrt(share))),
      });
    });
    const strongest = strongestTies(between.strongestFirst(), TIES_PER_CLUSTER);
    const most = max(strongest, ({ count }) => count) ?? 1;
    const pointOf = (id: Id): string =>
      `${clusters[Number(id)]?.x ?? 0} ${clusters[Number(id)]?.y ?? 0}`;
    const pairsWithin = inner.reduce((total, { ties }) => total + ties.length, 0);
    return {
      width: WIDTH,
      height: HEIGHT,
      clusters,
      lines: strongest.map(({ ids, count }) => ({
        path: `M${ids.map(pointOf).join(' ')}`,
        width: Math.ceil((7 * count) / most),
      })),
      within: Math.round((100 * pairsWithin) / Math.max(1, network.ties.length)),
    };
  }),
);

function aboutCluster(
  { filters, filter }: Scope,
  students: Person[],
  { ties, connectedIds }: ClassNetwork,
): string {
  const holdsMost = ({ memberIds }: Scope['filters'][number]): boolean =>
    memberIds.filter((id) => connectedIds.has(id)).length >= MOSTLY * students.length;
  const [home] = sort(
    filters.filter((one) => one !== filter && holdsMost(one)),
    ({ memberIds }) => memberIds.length,
  );
  const partners = rollup(
    ties.flatMap(({ ids }) => ids),
    ({ length }) => length,
    (id) => id,
  );
  const around = `around ${greatest(students, ({ id }) => partners.get(id) ?? 0)?.name ?? ''}`;
  return home ? `mostly ${home.name}, ${around}` : around;
}

import { extent, group, range, sort } from 'd3-array';
import type { Id } from '../../course/record.ts';
import type { Position } from './layout.ts';
import { CLUSTERS } from './thresholds.ts';
import type { Tie } from './ties.ts';

/**
 * Parts students into clusters of about one size, largest first. Their places give the start, and
 * each then moves to where they add most to the modularity (Blondel et al. 2008, the first phase).
 * Plain Louvain would not do: a map needs few clusters, each small enough to read.
 * It yields after each tie and each move, so that a page can run it in turns.
 */
export function* clusterStudents(places: Position[], ties: Tie[]): Generator<void, Id[][]> {
  const count = Math.min(CLUSTERS.most, Math.max(2, Math.ceil(places.length / CLUSTERS.usualSize)));
  const parts = slice(places, count);
  const students = new Map(
    parts.flatMap((part, cluster) =>
      part.map(({ id }): [Id, Member] => [id, { id, cluster, degree: 0, partners: [] }]),
    ),
  );
  const totals = parts.map(({ length }) => ({ size: length, degree: 0 }));
  let degrees = 0;
  for (const { ids, count: weight } of ties) {
    const [a, b] = [students.get(ids[0]), students.get(ids[1])];
    if (!a || !b) continue;
    for (const [one, other] of [
      [a, b],
      [b, a],
    ] as const) {
      one.partners.push({ member: other, weight });
      one.degree += weight;
      totals[one.cluster]!.degree += weight;
      degrees += weight;
    }
    yield;
  }

  const largest = (CLUSTERS.slack * places.length) / count;
  for (let round = 0; round < CLUSTERS.rounds && degrees > 0; round++) {
    for (const student of students.values()) {
      const home = totals[student.cluster]!;
      home.size--;
      home.degree -= student.degree;
      const gains = totals.map(({ degree }) => (-student.degree * degree) / degrees);
      for (const { member, weight } of student.partners) gains[member.cluster]! += weight;
      for (const cluster of range(count)) {
        if (totals[cluster]!.size + 1 <= largest && gains[cluster]! > gains[student.cluster]!)
          student.cluster = cluster;
      }
      totals[student.cluster]!.size++;
      totals[student.cluster]!.degree += student.degree;
      yield;
    }
  }
  const clusters = group(students.values(), ({ cluster }) => cluster).values();
  return sort(clusters, ({ length }) => -length).map((members) => members.map(({ id }) => id));
}

interface Member {
  id: Id;
  cluster: number;
  degree: number;
  partners: { member: Member; weight: number }[];
}

/** Cuts across the longer side, again and again, into `count` parts of equal size. */
function slice(places: Position[], count: number): Position[][] {
  if (count === 1) return [places];
  const [width, height] = (['x', 'y'] as const).map((axis) => {
    const [low = 0, high = 0] = extent(places, (place) => place[axis]);
    return high - low;
  });
  const along = sort(places, ({ x, y }) => (width! > height! ? x : y));
  const half = Math.floor(count / 2);
  const cut = Math.round((along.length * half) / count);
  return [...slice(along.slice(0, cut), half), ...slice(along.slice(cut), count - half)];
}

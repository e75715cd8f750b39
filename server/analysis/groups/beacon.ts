// Partners and groups by the "beacon" that Yu, Pardos and Scott (2020) propose and do not test:
// students belong together when their embeddings add up to that of a well-connected student.
import { maxIndex, range } from 'd3-array';
import type { Id } from '../../course/record.ts';
import { topOf } from '../maths/top.ts';
import { STUDENTS_TRIED_PER_PLACE } from './thresholds.ts';

type Vector = readonly number[];

export interface Peer {
  id: Id;
  embedding: Vector | null;
  wellConnected: boolean;
  isolated: boolean;
  goalSetter: boolean;
}

function plus(total: Vector, { embedding }: Peer): Vector {
  return embedding ? embedding.map((value, axis) => value + (total[axis] ?? 0)) : total;
}

/** The direction of the well-connected students' mean. Empty when there are none. */
export function beaconOf(peers: Peer[]): Vector {
  const total = peers.filter(({ wellConnected }) => wellConnected).reduce(plus, []);
  const length = Math.hypot(...total);
  return length > 0 ? total.map((value) => value / length) : [];
}

/** The cosine between the beacon and `total` with the peer added. */
function alignment(total: Vector, { embedding }: Peer, beacon: Vector): number {
  let product = 0;
  let squares = 0;
  for (let axis = 0; axis < beacon.length; axis++) {
    const value = (total[axis] ?? 0) + (embedding?.[axis] ?? 0);
    product += value * beacon[axis]!;
    squares += value * value;
  }
  return squares > 0 ? product / Math.sqrt(squares) : 0;
}

/** The `count` best partners among the others who have an embedding, the best first. */
export function partnersFor<T extends Peer>(
  student: Peer,
  peers: T[],
  beacon: Vector,
  count: number,
): T[] {
  if (beacon.length === 0) return [];
  const others = peers.filter(({ id, embedding }) => id !== student.id && embedding);
  return topOf(others, count, (other) => alignment(student.embedding ?? [], other, beacon));
}

/**
 * Any two groups differ by at most one in size, in isolated students and in goal setters. Within
 * that, each place goes to the student who brings the group nearest to the beacon.
 */
export function balancedGroups<T extends Peer>(peers: T[], size: number, beacon: Vector): T[][] {
  const count = groupCount(peers.length, size);
  const groups = range(count).map(() => ({ members: [] as T[], total: [] as Vector }));
  // The groups pick in turn from these lists, in order, in which the isolated are one run and the setters another.
  const kinds = [
    peers.filter(({ isolated, goalSetter }) => isolated && !goalSetter),
    peers.filter(({ isolated, goalSetter }) => isolated && goalSetter),
    peers.filter(({ isolated, goalSetter }) => !isolated && goalSetter),
    peers.filter(({ isolated, goalSetter }) => !isolated && !goalSetter),
  ];
  let place = 0;
  for (const waiting of kinds) {
    while (waiting.length > 0) {
      const group = groups[place++ % count]!;
      const choice = waiting.slice(-STUDENTS_TRIED_PER_PLACE);
      const best = maxIndex(choice, (peer) => alignment(group.total, peer, beacon));
      const [peer] = waiting.splice(waiting.length - choice.length + best, 1);
      group.members.push(peer!);
      group.total = plus(group.total, peer!);
    }
  }
  return groups.map(({ members }) => members);
}

/** The nearest to the size asked for that leaves nobody alone. */
function groupCount(students: number, size: number): number {
  if (students === 0) return 0;
  return Math.max(1, Math.min(Math.round(students / size), Math.floor(students / 2)));
}

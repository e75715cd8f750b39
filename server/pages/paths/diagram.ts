import { max, sort, sum } from 'd3-array';
import { clip } from '../format/labels.ts';

const SIZE = { width: 480, height: 400 };
const RING = 140;
const ARROWS_PER_STATE = 2;
/** One student's move makes no path. */
const FEWEST_MOVES = 2;
const LONGEST_LABEL = 12;

type Point = [x: number, y: number];

export interface Diagram {
  width: number;
  height: number;
  nodes: {
    number: number;
    at: Point;
    radius: number;
    label: string;
    labelAt: Point;
    anchor: string;
  }[];
  arrows: {
    from: number;
    to: number;
    count: number;
    outOf: number;
    path: string;
    head: string;
    width: number;
  }[];
}

/** States on a ring, each with arrows for its commonest moves. `moves` counts by source, then target. */
export function drawMoves(labels: string[], moves: number[][]): Diagram {
  const totals = moves.map((row) => sum(row));
  const radiusOf = (state: number): number =>
    12 + 9 * Math.sqrt((totals[state] ?? 0) / (max(totals) || 1));
  const angleOf = (state: number): number => (2 * Math.PI * state) / labels.length - Math.PI / 2;
  const centreOf = (state: number): Point =>
    along([SIZE.width / 2, SIZE.height / 2], angleOf(state), RING);

  const nodes = labels.map((label, state) => {
    const [x, y] = along(centreOf(state), angleOf(state), radiusOf(state) + 9);
    const side = Math.cos(angleOf(state));
    return {
      number: state + 1,
      at: centreOf(state),
      radius: radiusOf(state),
      label: clip(label, LONGEST_LABEL),
      labelAt: [x, y + 5 + 4 * Math.sin(angleOf(state))] as Point,
      anchor: Math.abs(side) < 0.2 ? 'middle' : side > 0 ? 'start' : 'end',
    };
  });
  const arrows = moves.flatMap((row, from) =>
    sort(row.entries(), ([, count]) => -count)
      .filter(([to, count]) => to !== from && count >= FEWEST_MOVES)
      .slice(0, ARROWS_PER_STATE)
      .map(([to, count]) => {
        const outOf = sum(row);
        const width = 0.75 + 7 * (count / outOf);
        const shape = arrow([centreOf(from), radiusOf(from)], [centreOf(to), radiusOf(to)], width);
        return { from, to, count, outOf, width, ...shape };
      }),
  );
  return { ...SIZE, nodes, arrows };
}

/** It bends to its left, so that moves in opposite directions lie apart. */
function arrow(
  [from, fromRadius]: [Point, number],
  [to, toRadius]: [Point, number],
  width: number,
): { path: string; head: string } {
  const middle: Point = [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2];
  const bend = along(middle, direction(from, to) - Math.PI / 2, 14);
  const back = direction(to, bend);
  const tip = along(to, back, toRadius + 2);
  const base = along(tip, back, 7 + width);
  const corners = [1, -1].map((side) => along(base, back + (side * Math.PI) / 2, 3 + 0.8 * width));
  const start = along(from, direction(from, bend), fromRadius);
  return {
    path: `M${start.join()}Q${bend.join()} ${base.join()}`,
    head: [tip, ...corners].join(' '),
  };
}

function direction(from: Point, to: Point): number {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

function along([x, y]: Point, angle: number, distance: number): Point {
  const round = (value: number): number => Math.round(10 * value) / 10;
  return [round(x + distance * Math.cos(angle)), round(y + distance * Math.sin(angle))];
}

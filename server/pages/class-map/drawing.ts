import { setImmediate } from 'node:timers/promises';
import { extent, group } from 'd3-array';
import ejs from 'ejs';
import { spreadOut } from '../../analysis/class-map/layout.ts';
import type { Position } from '../../analysis/class-map/layout.ts';
import { strongestTies } from '../../analysis/class-map/ties.ts';
import type { Tie } from '../../analysis/class-map/ties.ts';
import type { WorkingTime } from '../../analysis/embedding/working-times.ts';
import type { Id, Person } from '../../course/record.ts';
import { clip } from '../format/labels.ts';
import type { ClassNetwork } from './network.ts';
import { settleInTurns } from './settle.ts';

export const WIDTH = 840;
const MARGIN = 48;
export const MOST_LABELLED = 80;
const MOST_LABELLED_ON_SHELF = 24;
const MOST_LINES = 1500;
const LINES_PER_STUDENT = 3;

interface Dot extends Position {
  /** A line of no length: its cap makes the dot, so thousands fit in one small path. */
  path: string;
  isolated: boolean;
}

/** Everything that `class-map/map` draws, but for who is flagged. */
export interface Drawing {
  width: number;
  height: number;
  /** Where the band of students with no place on the map starts. Null when there are none. */
  shelfTop: number | null;
  dotSize: number;
  dots: Dot[];
  lines: { path: string; width: number }[];
  linesThinned: boolean;
  labels: { x: number; y: number; text: string }[];
  /** Escaped, for the script that names and opens the dot under the pointer. */
  index: string;
}

export async function drawMap(
  students: Person[],
  places: Position[],
  network: ClassNetwork,
  workingTimes?: Map<Id, WorkingTime[]>,
): Promise<Drawing> {
  const labelled = places.length <= MOST_LABELLED;
  const dotSize = Math.round(Math.min(16, Math.max(5, 170 / Math.sqrt(students.length))));
  const mapHeight = places.length === 0 ? 0 : Math.min(580, 200 + 10 * places.length);
  const fitted = fit(places, mapHeight);
  const onMap = labelled ? fit(await settleInTurns(spreadOut(fitted, 29)), mapHeight) : fitted;
  const placedIds = new Set(places.map(({ id }) => id));
  const shelf = shelve(
    students.filter(({ id }) => !placedIds.has(id)),
    mapHeight,
    dotSize,
  );

  await setImmediate();
  const lines = drawLines(network.ties, onMap);
  await setImmediate();

  const names = new Map(students.map(({ id, name }) => [id, name.replace(/\s+/g, ' ')]));
  const all = [...onMap, ...shelf.places];
  const named = [...(labelled ? onMap : []), ...(shelf.labelled ? shelf.places : [])];
  const index = all.map(({ id, x, y }) => {
    const time = workingTimes?.get(id)?.[0];
    return [x, y, id, clip(names.get(id) ?? '', 32) + (time ? `, ${time}` : '')].join('\t');
  });
  return {
    width: WIDTH,
    height: shelf.bottom,
    shelfTop: shelf.places.length > 0 ? mapHeight : null,
    dotSize,
    dots: all.map((at) => ({
      ...at,
      path: `M${at.x} ${at.y}h0`,
      isolated: !network.connectedIds.has(at.id),
    })),
    ...lines,
    labels: named.map(({ id, x, y }) => ({
      x,
      y: y + dotSize / 2 + 13,
      text: shortName(names.get(id) ?? ''),
    })),
    index: ejs.escapeXML(index.join('\n')),
  };
}

function fit(places: Position[], height: number): Position[] {
  const scaleOf = (axis: 'x' | 'y', size: number, margin: number): ((value: number) => number) => {
    const [low = 0, high = 0] = extent(places, (place) => place[axis]);
    return (value) =>
      Math.round(margin + (size - 2 * margin) * (high > low ? (value - low) / (high - low) : 0.5));
  };
  const [toX, toY] = [scaleOf('x', WIDTH, MARGIN), scaleOf('y', height, 0.75 * MARGIN)];
  return places.map(({ id, x, y }) => ({ id, x: toX(x), y: toY(y) }));
}

function shelve(
  students: Person[],
  top: number,
  dotSize: number,
): { places: Position[]; labelled: boolean; bottom: number } {
  const labelled = students.length <= MOST_LABELLED_ON_SHELF;
  const [across, down] = labelled ? [93, 46] : [dotSize + 4, dotSize + 4];
  const left = labelled ? MARGIN : 20;
  const perRow = Math.floor((WIDTH - 2 * left) / across) + 1;
  const places = students.map(({ id }, index) => ({
    id,
    x: left + across * (index % perRow),
    y: top + 52 + down * Math.floor(index / perRow),
  }));
  const last = places.at(-1);
  return { places, labelled, bottom: last ? last.y + Math.max(20, down - 8) : top };
}

function drawLines(ties: Tie[], places: Position[]): Pick<Drawing, 'lines' | 'linesThinned'> {
  const placeOf = new Map<Id, Position>(places.map((place) => [place.id, place]));
  const drawable = ties.filter(({ ids }) => ids.every((id) => placeOf.has(id)));
  const crowded = drawable.length > Math.min(MOST_LINES, LINES_PER_STUDENT * places.length);
  const perStudent = LINES_PER_STUDENT * places.length > MOST_LINES ? 1 : LINES_PER_STUDENT;
  const drawn = crowded ? strongestTies(drawable, perStudent).slice(0, MOST_LINES) : drawable;
  const pointOf = (id: Id): string => `${placeOf.get(id)?.x ?? 0} ${placeOf.get(id)?.y ?? 0}`;
  const unit = places.length > MOST_LABELLED ? 0.5 : 1;
  const lines = [...group(drawn, ({ count }) => Math.min(3, count))].map(([strength, same]) => ({
    path: same.map(({ ids }) => `M${ids.map(pointOf).join(' ')}`).join(''),
    width: unit * strength,
  }));
  return { lines, linesThinned: drawn.length < drawable.length };
}

/** "Amara O." */
function shortName(name: string): string {
  const [first = '', ...rest] = name.split(' ');
  const initial = rest.at(-1)?.match(/^\p{L}/u)?.[0];
  return initial ? `${clip(first, 10)} ${initial}.` : clip(first, 12);
}

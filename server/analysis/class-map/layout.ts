import { deviation, range } from 'd3-array';
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Simulation } from 'd3-force';
import type { Course } from '../../course/course.ts';
import { namedExchangesOf } from '../../course/exchanges.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { Embedding } from '../embedding/types.ts';
import { covariance, EigenvalueDecomposition, Matrix } from '../maths/matrix.ts';
import {
  CLEARANCE,
  FEWEST_STEPS,
  MOST_STEPS,
  STEP_BUDGET,
  TIES_PER_STUDENT,
} from './thresholds.ts';
import { strongestTies, TieCounter } from './ties.ts';
import type { Tie } from './ties.ts';

/** The units are arbitrary: a page scales the students that it shows to fit. */
export interface Position {
  id: Id;
  x: number;
  y: number;
}

export interface ClassLayout {
  /** Students who talk with each other sit together. Those with no exchange are absent. */
  network: Position[];
  /** The embedding's two main directions. Those with no vector are absent. */
  similarity: Position[];
}

/** A layout that has yet to run, so that a page can take its steps a few at a time. */
export interface RunningLayout {
  steps: number;
  step: () => void;
  positions: () => Position[];
}

/** Pure: d3-force seeds its own generator. */
export function layOutClass(course: Course, embedding: Embedding): ClassLayout {
  const ids = studentsOf(course).map(({ id }) => id);
  const counter = new TieCounter(ids);
  for (const { fromId, toId } of namedExchangesOf(course)) counter.add(fromId, toId);
  const ties = counter.strongestFirst();
  return {
    network: settle(layOutNetwork([...new Set(ties.flatMap((tie) => tie.ids))], ties)),
    similarity: settle(spreadOut(project(ids, embedding), CLEARANCE)),
  };
}

/** `ties` come strongest first, and join only students in `ids`. */
export function layOutNetwork(ids: Id[], ties: Tie[]): RunningLayout {
  // d3-force gives a starting place to each node that has none.
  const places = ids.map((id) => ({ id, x: NaN, y: NaN }));
  const links = strongestTies(ties, TIES_PER_STUDENT).map(({ ids: [source, target] }) => ({
    source,
    target,
  }));
  const pull = forceLink<Position, (typeof links)[number]>(links).id(({ id }) => id);
  return start(
    forceSimulation(places)
      .force('ties', pull.distance(3 * CLEARANCE))
      .force('apart', forceManyBody().strength(-120).theta(1.2))
      .force('x', forceX().strength(0.08))
      .force('y', forceY().strength(0.16))
      .force('clear', forceCollide(CLEARANCE)),
  );
}

/** Principal components, scaled so that the class has about the room that it needs. */
function project(ids: Id[], embedding: Embedding): Position[] {
  const embedded = ids.filter((id) => embedding.has(id));
  if (embedded.length < 2) return embedded.map((id) => ({ id, x: 0, y: 0 }));
  const vectors = new Matrix(embedded.map((id) => embedding.get(id)!)).center('column');
  const { eigenvectorMatrix } = new EigenvalueDecomposition(covariance(vectors), {
    assumeSymmetric: true,
  });
  const along = (rank: number, spread: number): number[] => {
    const column = Math.max(0, eigenvectorMatrix.columns - rank);
    const values = vectors.mmul(eigenvectorMatrix.getColumnVector(column)).to1DArray();
    const scale = (spread * CLEARANCE * Math.sqrt(embedded.length)) / (deviation(values) || 1);
    return values.map((value) => value * scale);
  };
  const [xs, ys] = [along(1, 1.4), along(2, 0.8)];
  return embedded.map((id, index) => ({ id, x: xs[index]!, y: ys[index]! }));
}

/** Moves students off each other, and no further than that. */
export function spreadOut(places: Position[], clearance: number): RunningLayout {
  return start(
    forceSimulation(places.map((place) => ({ ...place })))
      .force(
        'x',
        forceX<Position>(({ x }) => x),
      )
      .force(
        'y',
        forceY<Position>(({ y }) => y),
      )
      .force('clear', forceCollide(clearance)),
  );
}

function start(simulation: Simulation<Position, undefined>): RunningLayout {
  const places = simulation.stop().nodes();
  const affordable = Math.floor(STEP_BUDGET / places.length);
  const steps = Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, affordable));
  simulation.alphaDecay(1 - simulation.alphaMin() ** (1 / steps));
  return {
    steps,
    step: () => void simulation.tick(),
    positions: () => places.map(({ id, x, y }) => ({ id, x: Math.round(x), y: Math.round(y) })),
  };
}

function settle({ steps, step, positions }: RunningLayout): Position[] {
  range(steps).forEach(step);
  return positions();
}

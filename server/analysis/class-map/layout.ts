import { deviation } from 'd3-array';
import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Simulation } from 'd3-force';
import type { Course } from '../../course/course.ts';
import { namedExchangesOf } from '../../course/exchanges.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import type { Embedding } from '../embedding/types.ts';
import { covariance, EigenvalueDecomposition, Matrix } from '../maths/matrix.ts';
import { strongestTies, tiesAmong } from './ties.ts';
import type { Tie } from './ties.ts';

/** The units are arbitrary: a page scales the students that it shows to fit. */
export interface Place {
  id: Id;
  x: number;
  y: number;
}

export interface ClassLayout {
  /** Students who talk with each other sit together. Those with no exchange are absent. */
  network: Place[];
  /** The embedding's two main directions. Those with no vector are absent. */
  similarity: Place[];
}

const TIES_PER_STUDENT = 3;
/** The room that each student keeps clear, in the layout's units. */
const CLEARANCE = 12;
/** Students times steps, which keeps the largest classes to a few seconds. */
const STEP_BUDGET = 250_000;
const MOST_STEPS = 200;
const FEWEST_STEPS = 30;

/** Pure: d3-force seeds its own generator. */
export function layOutClass(course: Course, embedding: Embedding): ClassLayout {
  const ids = studentsOf(course).map(({ id }) => id);
  const ties = tiesAmong(namedExchangesOf(course), new Set(ids));
  return {
    network: layOutNetwork([...new Set(ties.flatMap((tie) => tie.ids))], ties),
    similarity: spreadOut(project(ids, embedding), CLEARANCE),
  };
}

/** `ties` come strongest first, and join only students in `ids`. */
export function layOutNetwork(ids: Id[], ties: Tie[]): Place[] {
  // d3-force gives a starting place to each node that has none.
  const places = ids.map((id) => ({ id, x: NaN, y: NaN }));
  const links = strongestTies(ties, TIES_PER_STUDENT).map(({ ids: [source, target] }) => ({
    source,
    target,
  }));
  const pull = forceLink<Place, (typeof links)[number]>(links).id(({ id }) => id);
  return settle(
    forceSimulation(places)
      .force('ties', pull.distance(3 * CLEARANCE))
      .force('apart', forceManyBody().strength(-120).theta(1.2))
      .force('x', forceX().strength(0.08))
      .force('y', forceY().strength(0.16))
      .force('clear', forceCollide(CLEARANCE)),
  );
}

/** Principal components, scaled so that the class has about the room that it needs. */
function project(ids: Id[], embedding: Embedding): Place[] {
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
export function spreadOut(places: Place[], clearance: number): Place[] {
  return settle(
    forceSimulation(places.map((place) => ({ ...place })))
      .force(
        'x',
        forceX<Place>(({ x }) => x),
      )
      .force(
        'y',
        forceY<Place>(({ y }) => y),
      )
      .force('clear', forceCollide(clearance)),
  );
}

function settle(simulation: Simulation<Place, undefined>): Place[] {
  const places = simulation.stop().nodes();
  const affordable = Math.floor(STEP_BUDGET / places.length);
  const steps = Math.max(FEWEST_STEPS, Math.min(MOST_STEPS, affordable));
  simulation.alphaDecay(1 - simulation.alphaMin() ** (1 / steps)).tick(steps);
  return places.map(({ id, x, y }) => ({ id, x: Math.round(x), y: Math.round(y) }));
}

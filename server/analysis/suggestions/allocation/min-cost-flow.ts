import { residualGraph } from './residual-graph.ts';
import type { Arc, ResidualGraph } from './residual-graph.ts';

/** By how much the tolerance shrinks from one pass to the next. */
const SHRINK = 4;

/**
 * Sends every node's supply to one sink at the least total cost, by cost scaling (Goldberg and
 * Tarjan, 1990). Costs are integers and may be negative. No rerouting would save more than 1 for each
 * arc that it changes. Shortest paths would search the whole class for each of the last places.
 */
export class FlowNetwork {
  static readonly SINK = 0;

  readonly #supplies: number[] = [0];
  readonly #arcs: Arc[] = [];

  /** Its supply must have a way to the sink. */
  addNode(supply: number): number {
    this.#supplies[FlowNetwork.SINK]! -= supply;
    return this.#supplies.push(supply) - 1;
  }

  addArc(from: number, to: number, capacity: number, cost: number): number {
    return this.#arcs.push({ from, to, capacity, cost }) - 1;
  }

  /** The flow on each arc. */
  solve(): Int32Array {
    const graph = residualGraph(this.#supplies, this.#arcs);
    let tolerance = graph.cost.reduce((most, cost) => Math.max(most, cost), 1);
    do {
      tolerance = Math.ceil(tolerance / SHRINK);
      refine(graph, tolerance);
    } while (tolerance > 1);
    return graph.places.map((place) => graph.residual[graph.twin[place]!]!);
  }
}

/** Moves all excess, and leaves no unsaturated arc that would gain over `tolerance` at the prices. */
function refine(graph: ResidualGraph, tolerance: number): void {
  const { first, target, residual, cost, excess, price } = graph;
  for (let node = 0; node < price.length; node++) {
    for (let arc = first[node]!; arc < first[node + 1]!; arc++) {
      const gain = price[node]! - cost[arc]! - price[target[arc]!]!;
      if (residual[arc]! > 0 && gain > tolerance) push(graph, node, arc, residual[arc]!);
    }
  }
  const cursors = first.slice();
  let active = [...excess.keys()].filter((node) => excess[node]! > 0);
  while (active.length > 0) {
    const activated: number[] = [];
    for (const node of active)
      cursors[node] = discharge(graph, node, cursors[node]!, tolerance, activated);
    active = activated;
  }
}

/** Passes on a node's excess by arcs that gain, from `start` on. Gives the arc that it stopped at. */
function discharge(
  graph: ResidualGraph,
  node: number,
  start: number,
  tolerance: number,
  activated: number[],
): number {
  const { first, target, residual, cost, excess, price } = graph;
  let arc = start;
  while (excess[node]! > 0) {
    if (arc === first[node + 1]) {
      price[node] = cheapestWayOn(graph, node) + tolerance;
      arc = first[node]!;
    }
    const next = target[arc]!;
    if (residual[arc]! > 0 && cost[arc]! + price[next]! < price[node]!) {
      const wasIdle = excess[next]! <= 0;
      push(graph, node, arc, Math.min(residual[arc]!, excess[node]!));
      if (wasIdle && excess[next]! > 0) activated.push(next);
    } else arc++;
  }
  return arc;
}

function cheapestWayOn(
  { first, target, residual, cost, price }: ResidualGraph,
  node: number,
): number {
  let least = Infinity;
  for (let arc = first[node]!; arc < first[node + 1]!; arc++) {
    if (residual[arc]! > 0) least = Math.min(least, cost[arc]! + price[target[arc]!]!);
  }
  return least;
}

function push(
  { target, twin, residual, excess }: ResidualGraph,
  node: number,
  arc: number,
  amount: number,
): void {
  residual[arc]! -= amount;
  residual[twin[arc]!]! += amount;
  excess[node]! -= amount;
  excess[target[arc]!]! += amount;
}

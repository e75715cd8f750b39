export interface Arc {
  from: number;
  to: number;
  capacity: number;
  cost: number;
}

/** Each arc and its way back, stored so that those that leave one node lie together. */
export interface ResidualGraph {
  /** Where each node's arcs start, and where the last node's end. */
  first: Int32Array;
  /** Where each of the given arcs is. */
  places: Int32Array;
  target: Int32Array;
  /** Where the arc's way back is. */
  twin: Int32Array;
  /** The capacity that is left. */
  residual: Int32Array;
  cost: Float64Array;
  /** What each node has yet to pass on. */
  excess: Int32Array;
  /** What passing on one more unit from each node is thought to cost. */
  price: Float64Array;
}

export function residualGraph(supplies: number[], arcs: Arc[]): ResidualGraph {
  const first = new Int32Array(supplies.length + 1);
  for (const { from, to } of arcs) {
    first[from + 1]!++;
    first[to + 1]!++;
  }
  for (let node = 1; node < first.length; node++) first[node]! += first[node - 1]!;
  const graph: ResidualGraph = {
    first,
    places: new Int32Array(arcs.length),
    target: new Int32Array(2 * arcs.length),
    twin: new Int32Array(2 * arcs.length),
    residual: new Int32Array(2 * arcs.length),
    cost: new Float64Array(2 * arcs.length),
    excess: Int32Array.from(supplies),
    price: new Float64Array(supplies.length),
  };
  const free = first.slice();
  arcs.forEach(({ from, to, capacity, cost }, index) => {
    const forth = (graph.places[index] = free[from]!++);
    const back = free[to]!++;
    graph.target[forth] = to;
    graph.target[back] = from;
    graph.twin[forth] = back;
    graph.twin[back] = forth;
    graph.residual[forth] = capacity;
    graph.cost[forth] = cost;
    graph.cost[back] = -cost;
  });
  return graph;
}

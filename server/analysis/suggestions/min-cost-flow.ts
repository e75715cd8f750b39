import FlatQueue from 'flatqueue';

/**
 * Sends units to one sink at the least total cost, exactly, by successive shortest paths with node
 * potentials (Ahuja, Magnanti and Orlin, "Network Flows", section 9.7). Costs are integers and may
 * be negative. An arc must lead to a node made earlier than the one that it leaves.
 */
export class Network {
  static readonly SINK = 0;

  /** Arcs are stored in pairs, so `arc ^ 1` is the way back. */
  readonly #target: number[] = [];
  readonly #room: number[] = [];
  readonly #cost: number[] = [];
  /** Each node's arcs that have room left. Keeping out the rest is what makes searches short. */
  readonly #open: number[][] = [[]];
  /** With these, no open arc has a negative reduced cost. They start as distances to the sink. */
  readonly #potential: number[] = [0];
  readonly #distance: number[] = [Infinity];
  readonly #via: number[] = [-1];

  addNode(): number {
    this.#potential.push(Infinity);
    this.#distance.push(Infinity);
    this.#via.push(-1);
    return this.#open.push([]) - 1;
  }

  /** Add all of a node's own arcs before any arc that leads to it. */
  addArc(from: number, to: number, capacity: number, cost: number): number {
    const arc = this.#target.push(to, from) - 2;
    this.#room.push(capacity, 0);
    this.#cost.push(cost, -cost);
    if (capacity > 0) this.#open[from]!.push(arc);
    this.#potential[from] = Math.min(this.#potential[from]!, cost + this.#potential[to]!);
    return arc;
  }

  flowOn(arc: number): number {
    return this.#room[arc ^ 1]!;
  }

  /** Sends one more unit from `source`, which must have a way to the sink, rerouting the others. */
  send(source: number): void {
    this.#search(source);
    for (let node: number = Network.SINK; node !== source;) {
      const arc = this.#via[node]!;
      const from = this.#target[arc ^ 1]!;
      if (--this.#room[arc]! === 0) this.#open[from]!.splice(this.#open[from]!.indexOf(arc), 1);
      if (this.#room[arc ^ 1]!++ === 0) this.#open[node]!.push(arc ^ 1);
      node = from;
    }
  }

  /** Dijkstra's search on reduced costs, which stops once nothing is nearer than the sink. */
  #search(source: number): void {
    const [target, cost, potential] = [this.#target, this.#cost, this.#potential];
    const [distance, via] = [this.#distance, this.#via];
    const reached = [source];
    const queue = new FlatQueue<number>();
    distance[source] = 0;
    queue.push(source, 0);
    while ((queue.peekValue() ?? Infinity) < distance[Network.SINK]!) {
      const queuedAt = queue.peekValue()!;
      const node = queue.pop()!;
      if (queuedAt > distance[node]!) continue;
      const base = queuedAt - potential[node]!;
      for (const arc of this.#open[node]!) {
        const next = target[arc]!;
        const length = base + cost[arc]! + potential[next]!;
        if (length >= distance[next]! || length >= distance[Network.SINK]!) continue;
        if (distance[next] === Infinity) reached.push(next);
        distance[next] = length;
        via[next] = arc;
        queue.push(next, length);
      }
    }
    const shortest = distance[Network.SINK]!;
    for (const node of reached) {
      potential[node]! += Math.max(0, shortest - distance[node]!);
      distance[node] = Infinity;
    }
  }
}

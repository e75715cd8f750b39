import { layOutNetwork } from '../../analysis/class-map/layout.ts';
import type { Place } from '../../analysis/class-map/layout.ts';
import { tiesAmong } from '../../analysis/class-map/ties.ts';
import type { Tie } from '../../analysis/class-map/ties.ts';
import { namedExchangesOf } from '../../course/exchanges.ts';
import type { Id } from '../../course/record.ts';
import type { Span } from '../../course/time.ts';
import type { Scope } from '../scope/scope.ts';

/** Up to this many students are laid out afresh for each period, which reads far better. */
const MOST_LAID_OUT_AT_ONCE = 130;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const BESIDE = 20;

export interface ClassNetwork {
  /** Between students in scope, strongest first. */
  ties: Tie[];
  /** Each student's exchanges with anyone, so that a tie out of scope does not look like isolation. */
  exchanges: Map<Id, number>;
}

export function networkIn({ course, ids }: Scope, { from, to }: Span): ClassNetwork {
  const inPeriod = namedExchangesOf(course).filter(({ at }) => at >= from && at < to);
  const exchanges = new Map<Id, number>();
  const count = (id: Id): void => {
    if (ids.has(id)) exchanges.set(id, (exchanges.get(id) ?? 0) + 1);
  };
  for (const { fromId, toId } of inPeriod) {
    count(fromId);
    count(toId);
  }
  return { ties: tiesAmong(inPeriod, ids), exchanges };
}

/** A place for everyone who had an exchange, including those who are newer than the nightly layout. */
export function placeNetwork({ ties, exchanges }: ClassNetwork, nightly: Place[]): Place[] {
  const ids = [...exchanges.keys()];
  if (ids.length <= MOST_LAID_OUT_AT_ONCE) return layOutNetwork(ids, ties);

  const places = new Map(nightly.filter(({ id }) => exchanges.has(id)).map((at) => [at.id, at]));
  const placeAround = (id: Id, { x, y }: { x: number; y: number }, distance: number): void => {
    if (places.has(id)) return;
    const angle = places.size * GOLDEN_ANGLE;
    places.set(id, { id, x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) });
  };
  const placeAtEdge = (id: Id): void => {
    placeAround(id, { x: 0, y: 0 }, BESIDE * Math.sqrt(places.size));
  };
  for (const { ids: pair } of ties) {
    if (!pair.some((id) => places.has(id))) placeAtEdge(pair[0]);
    const anchor = places.get(pair[0]) ?? places.get(pair[1]);
    if (anchor) for (const id of pair) placeAround(id, anchor, BESIDE);
  }
  ids.forEach(placeAtEdge);
  return [...places.values()];
}

import { summaryOf } from '../../actions/published/load.ts';
import { layOutNetwork } from '../../analysis/class-map/layout.ts';
import type { Position } from '../../analysis/class-map/layout.ts';
import { TieCounter } from '../../analysis/class-map/ties.ts';
import type { Tie } from '../../analysis/class-map/ties.ts';
import { weekAt } from '../../course/calendar.ts';
import type { Id } from '../../course/record.ts';
import { forEachInTurns } from '../../system/turns.ts';
import { loadManyDetails } from '../scope/details.ts';
import type { Scope } from '../scope/scope.ts';
import type { Period } from './locals.ts';
import { settleInTurns } from './settle.ts';

/** Up to this many students are laid out afresh for each period, which reads far better. */
const MOST_LAID_OUT_AT_ONCE = 130;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const BESIDE = 20;

export interface ClassNetwork {
  /** Between students in scope, strongest first. */
  ties: Tie[];
  /** Those with any exchange, so that a partner who is hidden or out of scope does not look like isolation. */
  connectedIds: Set<Id>;
}

export async function loadNetwork(scope: Scope, { weeks }: Period): Promise<ClassNetwork> {
  const [first, last] = weeks ?? [-Infinity, Infinity];
  const isInPeriod = (week: number): boolean => first <= week && week <= last;
  const connectedIds = [...scope.ids].filter((id) => {
    const { lastExchangeAt, weekly } = summaryOf(scope.summaries, id).participation;
    return weeks
      ? weekly.some((count, week) => count > 0 && isInPeriod(week))
      : lastExchangeAt !== null;
  });
  const counter = new TieCounter(scope.ids);
  await forEachInTurns(
    await loadManyDetails(scope.source, connectedIds, ['given']),
    ([id, { given }]) => {
      given.times.forEach((at, index) => {
        const partnerId = given.partnerIds[index];
        if (partnerId && isInPeriod(weekAt(scope.overall.calendar, at))) counter.add(id, partnerId);
      });
    },
  );
  return { ties: counter.strongestFirst(), connectedIds: new Set(connectedIds) };
}

/** A place for everyone who had an exchange, including those who are newer than the nightly layout. */
export async function placeNetwork(
  { ties, connectedIds }: ClassNetwork,
  nightly: Position[],
): Promise<Position[]> {
  const ids = [...connectedIds];
  if (ids.length <= MOST_LAID_OUT_AT_ONCE) return settleInTurns(layOutNetwork(ids, ties));

  const places = new Map(nightly.filter(({ id }) => connectedIds.has(id)).map((at) => [at.id, at]));
  const placeAround = (id: Id, { x, y }: { x: number; y: number }, distance: number): void => {
    if (places.has(id)) return;
    const angle = places.size * GOLDEN_ANGLE;
    places.set(id, { id, x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle) });
  };
  const placeAtEdge = (id: Id): void => {
    placeAround(id, { x: 0, y: 0 }, BESIDE * Math.sqrt(places.size));
  };
  await forEachInTurns(ties, ({ ids: pair }) => {
    if (!pair.some((id) => places.has(id))) placeAtEdge(pair[0]);
    const anchor = places.get(pair[0]) ?? places.get(pair[1]);
    if (anchor) for (const id of pair) placeAround(id, anchor, BESIDE);
  });
  ids.forEach(placeAtEdge);
  return [...places.values()];
}

import type { Gap, Id } from '../course/record.ts';
import type { Span, Time } from '../course/time.ts';
import type { CanvasReading, Sync } from './reading.ts';
import type { RouteName } from './scopes.ts';

/** A source that could not be read, or not all of it. */
export interface Unread {
  source: Gap['source'];
  topicId?: Id;
  routes: RouteName[];
  /** These make the sentence: may not read `what`, so `effect`. */
  what: string;
  effect: string;
  /** Whether it can hold something that would have prevented a flag. */
  hidesActivity?: boolean;
  /** When there has been activity in it, where its list tells. */
  active?: Span;
}

export function gapFor(sync: Sync, unread: Unread): Gap {
  const { source, topicId = null, routes, what, effect } = unread;
  const isFault = routes.some((route) => sync.faults.routes.has(route));
  const unseen = unread.hidesActivity ? unseenIn(sync, unread, isFault) : undefined;
  return {
    source,
    topicId,
    explanation: isFault
      ? `Canvas did not send ${what} properly, so ${effect}. Kith will keep trying.`
      : `The connected account may not read ${what}, so ${effect}.`,
    ...(isFault && { isFault }),
    ...(unseen && { unseen }),
  };
}

/** Nothing for a refusal that has always stood: flags allow for that in other ways. */
function unseenIn(
  { previous, now }: Sync,
  { source, topicId, active }: Unread,
  isFault: boolean,
): Span | undefined {
  const known = previous?.facts.gaps.find(
    (gap) => gap.source === source && gap.topicId === (topicId ?? null),
  );
  if (known?.unseen) return { ...known.unseen, to: Math.max(known.unseen.to, active?.to ?? 0) };
  const lastReadAt: Time = previous?.memory.rosterAt ?? 0;
  if (!isFault && (known || lastReadAt === 0)) return undefined;
  return lastReadAt === 0 && active ? active : { from: lastReadAt, to: now };
}

/** The gaps to carry over along with sources that this sync does not read. */
export function gapsFrom(previous: CanvasReading | null, sources: Gap['source'][]): Gap[] {
  const { gaps = [] } = previous?.facts ?? {};
  return gaps.filter(({ source, topicId }) => topicId === null && sources.includes(source));
}

const LOST_DETAILS: Gap = {
  source: 'details',
  topicId: null,
  explanation:
    'Canvas sent some details, such as a name or a count, in a form that Kith does not understand, so Kith went on without them.',
};

/** Only the nightly pass reads every route, so only it can tell that none is amiss. */
export function detailGaps({ faults, depth, previous }: Sync): Gap[] {
  if (faults.hasLostField) return [LOST_DETAILS];
  return depth === 'full' ? [] : gapsFrom(previous, ['details']);
}

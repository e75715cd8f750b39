import type { Flag } from '../../analysis/flags/types.ts';
import type { Course } from '../../course/course.ts';
import { exchangesByStudent } from '../../course/exchanges.ts';
import type { Exchange } from '../../course/exchanges.ts';
import { WEEK } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import type { FollowUp } from '../../store/follow-ups.ts';

/** How long a contacted student is given before they return to the list. */
const TIME_TO_RECONNECT = 2 * WEEK;
const SHORTEST_DISMISSAL = 4 * WEEK;

export type Outcome = 'reconnected' | 'waiting' | 'not-reconnected';

/** Whether what they were flagged for ended within two weeks of a contact, as of the last sync. */
export function outcomeOf(course: Course, { studentId, at, flagKinds }: FollowUp): Outcome {
  const exchanges = exchangesByStudent(course).get(studentId) ?? [];
  const lastBefore = exchanges.findLast((exchange) => exchange.at <= at);
  const usualIds = [lastBefore?.fromId, lastBefore?.toId];
  // A student whom nobody answers has exchanges every week, so not every exchange is a change.
  const mends = ({ fromId, toId }: Exchange): boolean => {
    if (flagKinds[0] === 'unanswered') return toId === studentId;
    if (flagKinds[0] === 'answers-nobody') return fromId === studentId;
    return flagKinds[0] !== 'one-tie' || !usualIds.includes(fromId) || !usualIds.includes(toId);
  };
  const next = exchanges.find((exchange) => exchange.at > at && mends(exchange));
  if (next && next.at <= at + TIME_TO_RECONNECT) return 'reconnected';
  return course.asOf < at + TIME_TO_RECONNECT ? 'waiting' : 'not-reconnected';
}

/** Whether a follow-up still keeps a student with these flags off the short list. */
export function setsAside(course: Course, followUp: FollowUp, flags: Flag[], now: Time): boolean {
  const { kind, at, until, flagKinds, studentId } = followUp;
  if (kind === 'contacted') return now < at + TIME_TO_RECONNECT;
  if (kind === 'snoozed') return now < (until ?? at);
  // A dismissal is about the facts of its day. It ends with a new kind of flag, or new facts.
  const lastExchangeAt = exchangesByStudent(course).get(studentId)?.at(-1)?.at ?? at;
  const outdated = lastExchangeAt > at && now > at + SHORTEST_DISMISSAL;
  return !outdated && flags.every((flag) => flagKinds.includes(flag.kind));
}

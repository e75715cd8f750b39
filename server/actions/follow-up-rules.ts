import type { Flag } from '../analysis/flags/types.ts';
import type { Course } from '../course/course.ts';
import { exchangesByStudent } from '../course/exchanges.ts';
import { WEEK } from '../course/time.ts';
import type { Time } from '../course/time.ts';
import type { FollowUp } from '../store/follow-ups.ts';

/** How long a contacted student is given before they return to the list. */
const TIME_TO_RECONNECT = 2 * WEEK;
const SHORTEST_DISMISSAL = 4 * WEEK;

export type Outcome = 'reconnected' | 'waiting' | 'not-reconnected';

/** Whether an exchange followed within two weeks of a contact, as far as the last sync tells. */
export function outcomeOf(course: Course, { studentId, at }: FollowUp): Outcome {
  const next = exchangesByStudent(course)
    .get(studentId)
    ?.find((exchange) => exchange.at > at);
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

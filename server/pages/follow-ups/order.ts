import { sort } from 'd3-array';
import { horizonAfter } from '../../analysis/flags/outcomes.ts';
import { WEEK } from '../../course/time.ts';
import type { Staff } from '../scope/staff.ts';
import type { FollowUpState, JudgedFollowUp } from './state.ts';

/** Each student's latest follow-up: the newly reconnected, and then the rest, the latest first. */
export function reconnectedFirst(
  { overall, now }: Staff,
  { latestFollowUps }: FollowUpState,
): JudgedFollowUp[] {
  // Someone can reconnect on the last day of their two weeks, and staff look once a week.
  const isNews = ({ outcome, at }: JudgedFollowUp): boolean =>
    outcome === 'reconnected' && now < horizonAfter(overall.calendar, at) + WEEK;
  return sort(
    latestFollowUps.values(),
    (followUp) => Number(!isNews(followUp)),
    ({ at }) => -at,
  );
}

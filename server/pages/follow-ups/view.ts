import { outcomeOf } from '../../actions/follow-ups/rules.ts';
import type { Outcome } from '../../actions/follow-ups/rules.ts';
import type { FollowUp } from '../../store/follow-ups.ts';
import type { Staff } from '../scope/staff.ts';
import type { Badge } from '../format/labels.ts';

export interface FollowUpView extends FollowUp {
  badges: Badge[];
  /** Who did it and when. */
  byline: string;
}

const OUTCOME_BADGES: Record<Outcome, Badge[]> = {
  reconnected: [{ label: 'Reconnected', tone: 'success' }],
  waiting: [],
  'not-reconnected': [{ label: 'Not reconnected', tone: '' }],
};

export function followUpView({ course, dates, session }: Staff, followUp: FollowUp): FollowUpView {
  const { kind, at, until, staffId, staffName } = followUp;
  const who = staffId === session.userId ? 'you' : staffName || 'a colleague';
  const badges: Badge[] =
    kind === 'contacted'
      ? [{ label: 'Contacted', tone: 'info' }, ...OUTCOME_BADGES[outcomeOf(course, followUp)]]
      : [{ label: until === null ? 'Dismissed' : `Snoozed until ${dates.day(until)}`, tone: '' }];
  return { ...followUp, badges, byline: `By ${who} on ${dates.day(at)}` };
}

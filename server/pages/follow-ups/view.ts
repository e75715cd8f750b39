import type { ContactOutcome } from '../../actions/follow-ups/rules.ts';
import type { Badge } from '../format/labels.ts';
import type { Staff } from '../scope/staff.ts';
import type { JudgedFollowUp } from './state.ts';

export interface FollowUpView extends JudgedFollowUp {
  badges: Badge[];
  /** Who did it and when. */
  byline: string;
}

const OUTCOME_BADGES: Record<ContactOutcome, Badge[]> = {
  reconnected: [{ label: 'Reconnected', tone: 'success' }],
  waiting: [],
  'not-reconnected': [{ label: 'Not reconnected', tone: '' }],
};

export function followUpView({ dates, session }: Staff, followUp: JudgedFollowUp): FollowUpView {
  const { kind, at, until, staffId, staffName } = followUp;
  const who = staffId === session.userId ? 'you' : staffName || 'a colleague';
  const setAside = until === null ? 'Dismissed' : `Snoozed until ${dates.day(until)}`;
  const badges: Badge[] =
    kind === 'contacted'
      ? [{ label: 'Contacted', tone: 'info' }, ...OUTCOME_BADGES[followUp.outcome ?? 'waiting']]
      : [{ label: kind === 'noted' ? 'Note' : setAside, tone: '' }];
  return { ...followUp, badges, byline: `By ${who} on ${dates.day(at)}` };
}

import { sort } from 'd3-array';
import type { Time } from '../../course/time.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import type { JudgedFollowUp } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import type { FollowUpView } from '../follow-ups/view.ts';
import { DELIVERY_BADGES } from '../format/labels.ts';
import type { Badge } from '../format/labels.ts';
import type { Staff } from '../scope/staff.ts';

/** A follow-up, a message, or a message with the follow-up that it made. */
export interface HistoryEntry {
  at: Time;
  followUp: FollowUpView | null;
  message: (Delivery & { badge: Badge }) | null;
}

/** Newest first. The weekly digests that arrived would crowd out the rest. */
export function historyOf(
  staff: Staff,
  followUps: JudgedFollowUp[],
  deliveries: Delivery[],
): HistoryEntry[] {
  const messages = deliveries
    .filter(({ key, status }) => status !== 'sent' || !key.startsWith('digest-'))
    .map((delivery) => ({ ...delivery, badge: DELIVERY_BADGES[delivery.status] }));
  const entries: HistoryEntry[] = [
    ...followUps.map((followUp) => ({
      at: followUp.at,
      followUp: followUpView(staff, followUp),
      message: messages.find(({ key }) => key === followUp.key) ?? null,
    })),
    ...messages
      .filter((message) => !followUps.some(({ key }) => key === message.key))
      .map((message) => ({ at: message.at, followUp: null, message })),
  ];
  return sort(entries, ({ at }) => -at);
}

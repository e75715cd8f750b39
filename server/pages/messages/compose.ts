import { hasGrant } from '../../actions/connection/canvas-access.ts';
import { peopleById } from '../../course/people.ts';
import type { Delivery, DeliveryStatus } from '../../store/entered/messages.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import { counted, DELIVERY_BADGES } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import type { Staff } from '../scope/staff.ts';
import type { PageReply } from '../shell/reply.ts';
import { LONGEST, messagePath, recipientsOf } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { linksFor } from './letters.ts';
import type { MessageForm } from './locals.ts';
import { FIRST_NAME } from './wording.ts';

export const UNDER_WAY: DeliveryStatus[] = ['waiting', 'sending'];

interface Composition {
  /** Null once nobody is left to send it to. */
  draft: MessageDraft | null;
  /** What has already come of sending it. */
  deliveries?: Delivery[];
  fault?: string | null;
  /** The draft as it is kept, if it is. */
  kept?: MessageDraft | null;
}

export async function composePage(staff: Staff, composition: Composition): Promise<PageReply> {
  const { draft, deliveries = [], fault = null, kept = null } = composition;
  const underWay = deliveries.some(({ status }) => UNDER_WAY.includes(status));
  const results = deliveries.map(({ studentId: id, status, why }) => ({
    person: personView(peopleById(staff.course).get(id) ?? { id, name: '' }),
    badge: DELIVERY_BADGES[status],
    why:
      status === 'unknown'
        ? 'It may have arrived, so Kith will not send it again. Look under Sent in your Canvas Inbox.'
        : why,
  }));
  const locals = {
    title: deliveries.length > 0 ? 'Your message' : 'New message',
    form: draft && !underWay ? await formFor(staff, draft) : null,
    results,
    pollPath: underWay ? messagePath(deliveries[0]?.key ?? '') : null,
    fault,
    kept,
    mayReopen: kept !== null && !underWay && deliveries.some(({ status }) => status === 'unknown'),
  };
  return staffPage(staff, 'messages/index', locals, fault === null ? 200 : 422);
}

async function formFor(staff: Staff, draft: MessageDraft): Promise<MessageForm> {
  const ids = recipientsOf(draft).map(({ id }) => id);
  const [standing, links, granted] = await Promise.all([
    loadFollowUpState(staff, ids),
    linksFor(staff, draft),
    hasGrant(staff.school.id, staff.session.userId),
  ]);
  const parts = draft.parts.map(({ recipients, ...wording }) => ({
    ...wording,
    recipients: recipients.map((student) => {
      const followUp = standing.latestFollowUps.get(student.id);
      return {
        person: personView(student),
        flags: standing.flagsOf(student.id),
        followUp: followUp ? followUpView(staff, followUp) : null,
      };
    }),
  }));
  return {
    ...draft,
    parts,
    granted,
    links: [...links.values()].flat(),
    many: ids.length > 1,
    messages: counted(ids.length, 'private message'),
    longest: LONGEST,
    placeholder: FIRST_NAME,
  };
}

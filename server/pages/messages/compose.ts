import { setTimeout as sleep } from 'node:timers/promises';
import { hasGrant } from '../../actions/connection/canvas-access.ts';
import { counted } from '../../course/counted.ts';
import { peopleById } from '../../course/people.ts';
import { SECOND } from '../../course/time.ts';
import { listWordings } from '../../store/entered/wordings.ts';
import type { Delivery, DeliveryStatus } from '../../store/entered/messages.ts';
import { loadFollowUpState } from '../follow-ups/state.ts';
import { followUpView } from '../follow-ups/view.ts';
import { DELIVERY_BADGES } from '../format/labels.ts';
import { personView } from '../format/person.ts';
import { staffPage } from '../frame/frame.ts';
import { postToAnswer } from '../participation/posts.ts';
import { writerOf } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import type { PageReply } from '../shell/reply.ts';
import { LONGEST, messagePath, MOST_REMINDED, recipientsOf } from './draft.ts';
import type { MessageDraft } from './draft.ts';
import { lettersFor, linksFor } from './letters.ts';
import type { MessageForm } from './locals.ts';
import { PLACEHOLDERS, withoutLinks } from './placeholders.ts';
import { reminderIn } from './reminders.ts';
import { SITUATIONS } from './wording.ts';

export const UNDER_WAY: DeliveryStatus[] = ['waiting', 'sending'];

/** If Canvas takes longer to confirm the links, the form opens and its preview waits for them. */
const PATIENCE = 2 * SECOND;

interface Composition {
  /** Null once nobody is left to send it to. */
  draft: MessageDraft | null;
  /** What has already come of sending it. */
  deliveries?: Delivery[];
  fault?: string | null;
  /** The draft as it is kept, if it is. */
  kept?: MessageDraft | null;
  /** What has just been done to the sender's own wording. */
  wording?: string;
}

export async function composePage(staff: Staff, composition: Composition): Promise<PageReply> {
  const { draft, deliveries = [], fault = null, kept = null, wording = '' } = composition;
  const underWay = deliveries.some(({ status }) => UNDER_WAY.includes(status));
  const results = deliveries
    .filter(({ status }) => status === 'failed' || status === 'unknown')
    .map(({ studentId: id, status, why }) => ({
      person: personView(peopleById(staff.course).get(id) ?? { id, name: '' }),
      badge: DELIVERY_BADGES[status],
      why:
        status === 'unknown'
          ? 'It may have arrived, so Kith will not send it again. Look under Sent in your Canvas Inbox.'
          : why,
    }));
  const locals = {
    title:
      deliveries.length > 0
        ? 'Your message'
        : reminderIn(draft?.key ?? '')
          ? 'New reminder'
          : 'New message',
    form: draft && !underWay ? await formFor(staff, draft) : null,
    results,
    progress: `${deliveries.filter(({ status }) => status === 'sent').length} of ${deliveries.length} sent.`,
    pollPath: underWay ? messagePath((kept ?? deliveries[0])?.key ?? '') : null,
    fault,
    kept,
    wording,
    mayReopen: kept !== null && !underWay && deliveries.some(({ status }) => status === 'unknown'),
  };
  return staffPage(staff, 'messages/index', locals, fault === null ? 200 : 422);
}

async function formFor(staff: Staff, draft: MessageDraft): Promise<MessageForm> {
  const ids = recipientsOf(draft).map(({ id }) => id);
  const [state, links, granted, wordings] = await Promise.all([
    loadFollowUpState(staff, ids),
    Promise.race([linksFor(staff, draft), sleep(PATIENCE, null, { ref: false })]),
    hasGrant(staff.school.id, staff.session.userId),
    listWordings(writerOf(staff)),
  ]);
  const isReminder = reminderIn(draft.key) !== null;
  const offersLinks = links === null || [...links.values()].flat().length > 0;
  const parts = draft.parts.map(({ recipients, situation, subject, body }) => ({
    situation,
    subject,
    body: offersLinks ? body : withoutLinks(body),
    whom: SITUATIONS[situation].whom,
    hasOwnWording: wordings.has(situation),
    recipients: recipients.map((student) => {
      const followUp = state.latestFollowUps.get(student.id);
      const flags = state.flagsOf(student.id);
      return {
        person: personView(student),
        flags,
        followUp: followUp ? followUpView(staff, followUp) : null,
        replyUrl: isReminder ? null : postToAnswer(staff, student.id, flags),
      };
    }),
  }));
  const [preview = null] = await lettersFor(staff, draft, links ?? new Map());
  return {
    ...draft,
    parts,
    granted,
    offersLinks,
    awaitsLinks: links === null,
    preview,
    many: ids.length > 1,
    isCut: isReminder && ids.length === MOST_REMINDED,
    messages: counted(ids.length, 'private message'),
    longest: LONGEST,
    placeholders: Object.entries(PLACEHOLDERS),
  };
}

import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { CanvasClient } from '../../canvas/client.ts';
import { sendMessage } from '../../canvas/conversations.ts';
import type { SendResult } from '../../canvas/conversations.ts';
import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import type { StoredCourse } from '../../store/courses.ts';
import {
  claimDelivery,
  finishDelivery,
  INTERRUPTED,
  listDeliveries,
  postponeDeliveries,
  queueDeliveries,
} from '../../store/entered/messages.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { canvasFor } from '../connection/canvas-access.ts';

/** Each sender stops at its first doubtful reply, so an outage leaves at most this many unknown. */
export const SENDERS = 3;

const OUTAGE = 'Canvas stopped answering, so Kith did not send this one.';

export interface Letter {
  recipientId: Id;
  subject: string;
  body: string;
}

export interface Mailing {
  school: School;
  course: StoredCourse;
  /** Whose Canvas account it goes out from. */
  senderId: Id;
  /** However often a key is sent, and from however many processes, each recipient gets it once. */
  key: string;
  letters: Letter[];
  /** Runs for each letter that Canvas accepts, before it counts as sent. */
  onSent?: (recipientId: Id) => Promise<void>;
  /** Lets the letters that are on their way finish, and starts no more. */
  stop?: AbortSignal;
}

/** What a message calls a card. Threads under one prompt share its title, so it says whose post it is. */
export function linkTitleOf({ title, answerBy }: Card): string {
  return answerBy === null ? title : `${answerBy}’s post in ${title}`;
}

export function requireMessaging(school: School): void {
  if (!school.switches.messaging) {
    throw new UserError('Your school has turned off messages from Kith. Use the Canvas Inbox.');
  }
}

/**
 * Sends each letter privately through the Canvas Inbox, and returns how all of the key's deliveries
 * stand. Calling it again tries only those that certainly did not go out.
 */
export async function sendMessages(config: Config, mailing: Mailing): Promise<Delivery[]> {
  const { school, course, senderId, key, letters, stop } = mailing;
  requireMessaging(school);
  if (letters.length === 0) return [];
  const client = await canvasFor(config, school.id, senderId);
  await queueDeliveries(
    letters.map(({ recipientId: studentId, subject }) => ({
      courseKey: course.key,
      studentId,
      key,
      senderId,
      subject,
    })),
  );
  const match = { courseKey: course.key, key };
  const unknown = (await listDeliveries(match)).filter(({ status }) => status === 'unknown');
  // The senders share one iterator, so each letter is taken by one of them.
  const remaining = letters.values();
  const sendRemaining = async (): Promise<void> => {
    while (!stop?.aborted) {
      const letter = remaining.next().value;
      if (!letter || isOutage(await deliver(client, mailing, letter))) return;
    }
  };
  await Promise.all(Array.from({ length: Math.max(1, SENDERS - unknown.length) }, sendRemaining));
  const untriedIds = [...remaining].map(({ recipientId }) => recipientId);
  await postponeDeliveries(match, untriedIds, stop?.aborted ? INTERRUPTED : OUTAGE);
  return listDeliveries(match);
}

/** Whether the next letter would fare no better just now. */
function isOutage(result: SendResult | null): boolean {
  if (result?.status !== 'failed') return result?.status === 'unknown';
  return result.kind === 'unreachable' || result.kind === 'throttled';
}

/** Null if it was not this caller's to send. */
async function deliver(
  client: CanvasClient,
  mailing: Mailing,
  letter: Letter,
): Promise<SendResult | null> {
  const { school, course, senderId, key } = mailing;
  const id = { courseKey: course.key, key, studentId: letter.recipientId };
  // "Sending" is stored first: after a crash it reads as unknown, and is never repeated.
  if (!(await claimDelivery(id, letter.subject))) return null;
  const result = await sendMessage(client, { courseId: course.canvasId, ...letter });
  if (result.status === 'sent') await mailing.onSent?.(letter.recipientId);
  await finishDelivery(id, {
    status: result.status,
    why: result.status === 'failed' ? result.why : '',
    refused: result.status === 'failed' && !isOutage(result),
  });
  await audit({
    schoolId: school.id,
    courseId: course.canvasId,
    actorId: senderId,
    action: 'message',
    subjectId: letter.recipientId,
    detail: result.status,
  });
  return result;
}

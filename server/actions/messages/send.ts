import type { Card } from '../../analysis/suggestions/cards/cards.ts';
import type { CanvasClient } from '../../canvas/client.ts';
import { sendMessage } from '../../canvas/conversations.ts';
import type { Id } from '../../course/record.ts';
import { audit } from '../../store/audit.ts';
import type { StoredCourse } from '../../store/courses.ts';
import {
  claimDelivery,
  finishDelivery,
  listDeliveries,
  queueDeliveries,
} from '../../store/entered/messages.ts';
import type { Delivery } from '../../store/entered/messages.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { canvasFor } from '../connection/canvas-access.ts';

const AT_ONCE = 4;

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
  const { school, course, senderId, key, letters } = mailing;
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
  // The senders share one iterator, so each letter is taken by one of them.
  const remaining = letters.values();
  const sendRemaining = async (): Promise<void> => {
    for (const letter of remaining) await deliver(client, mailing, letter);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sendRemaining));
  return listDeliveries({ courseKey: course.key, key });
}

async function deliver(client: CanvasClient, mailing: Mailing, letter: Letter): Promise<void> {
  const { school, course, senderId, key } = mailing;
  const id = { courseKey: course.key, key, studentId: letter.recipientId };
  // "Sending" is stored first: after a crash it reads as unknown, and is never repeated.
  if (!(await claimDelivery(id, letter.subject))) return;
  const result = await sendMessage(client, { courseId: course.canvasId, ...letter });
  if (result.status === 'sent') await mailing.onSent?.(letter.recipientId);
  await finishDelivery(id, result.status, result.status === 'failed' ? result.why : '');
  await audit({
    schoolId: school.id,
    courseId: course.canvasId,
    actorId: senderId,
    action: 'message',
    subjectId: letter.recipientId,
    detail: result.status,
  });
}

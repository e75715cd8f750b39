import type { Id } from '../course/record.ts';
import type { CanvasClient } from './client.ts';
import { CanvasError } from './errors.ts';
import type { CanvasErrorKind } from './errors.ts';

export interface Message {
  courseId: Id;
  recipientId: Id;
  subject: string;
  body: string;
}

/** `unknown`: Canvas may have delivered it, so it must not be sent again. */
export type SendResult =
  | { status: 'sent' }
  | { status: 'failed'; kind: CanvasErrorKind; why: string }
  | { status: 'unknown' };

const LONGEST_SUBJECT = 255;
const DOUBTFUL = new Set<CanvasErrorKind>(['unavailable', 'too-large']);

const NOT_DELIVERABLE =
  'Canvas would not deliver it. The recipient may have left the course, or the course may be unpublished or concluded.';

/** Starts a private Inbox conversation, from the account whose token the client holds. */
export async function sendMessage(client: CanvasClient, message: Message): Promise<SendResult> {
  try {
    await client.post(
      { route: 'conversations' },
      {
        recipients: [message.recipientId],
        subject: Array.from(message.subject).slice(0, LONGEST_SUBJECT).join(''),
        body: message.body,
        context_code: `course_${message.courseId}`,
        // Otherwise Canvas appends to an old conversation and drops the subject.
        force_new: true,
      },
    );
    return { status: 'sent' };
  } catch (error) {
    if (!(error instanceof CanvasError) || DOUBTFUL.has(error.kind)) return { status: 'unknown' };
    const { kind, message: why } = error;
    return { status: 'failed', kind, why: kind === 'rejected' ? NOT_DELIVERABLE : why };
  }
}

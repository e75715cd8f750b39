// Staff who no longer open Kith would miss the notice on its pages.
import { DateTime } from 'luxon';
import { DAY } from '../../course/time.ts';
import type { Time } from '../../course/time.ts';
import { updateNotices } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { UserError } from '../../system/user-error.ts';
import { comingPurge, finishedAt, isSyncing } from '../records/lifetime.ts';
import { sendMessages } from './send.ts';
import type { Letter } from './send.ts';

const RETRY_AFTER = DAY;
const NO_CONNECTION = 'No teacher is connected.';
const NO_MESSAGING = 'Messages are switched off.';
const UNCONFIRMED = 'Canvas did not confirm the message.';

export function isPurgeNoticeDue(config: Config, stored: StoredCourse, now: Time): boolean {
  const purge = comingPurge(stored, config.retentionDays, now);
  if (!purge || !stored.generation) return false;
  const { triedAt = 0, failure = null } = stored.purgeNotice ?? {};
  if (triedAt < purge.noticeFrom) return true;
  const mayYetArrive = stored.purgeAt !== null || isSyncing(stored, now);
  return failure !== null && mayYetArrive && now - triedAt >= RETRY_AFTER;
}

/** Writes to whoever connected the course, and records how that went for the admin. */
export async function sendPurgeNotice(
  config: Config,
  school: School,
  stored: StoredCourse,
  now: Time,
): Promise<void> {
  const failure = await send(config, school, stored, now).catch((error: unknown) => {
    if (error instanceof UserError) return error.message;
    throw error;
  });
  const toldAt = failure === null ? now : (stored.purgeNotice?.toldAt ?? null);
  await updateNotices(stored.key, { purgeNotice: { triedAt: now, failure, toldAt } });
}

/** Gives why it did not arrive, or null. */
async function send(
  config: Config,
  school: School,
  course: StoredCourse,
  now: Time,
): Promise<string | null> {
  const purge = comingPurge(course, config.retentionDays, now);
  if (!purge || course.connection?.dead !== false) return NO_CONNECTION;
  if (!school.switches.messaging) return NO_MESSAGING;
  const { userId } = course.connection;
  const [delivery] = await sendMessages(config, {
    school,
    course,
    senderId: userId,
    key: `purge-${purge.noticeFrom}`,
    letters: [{ recipientId: userId, ...wording(course, purge.at, now) }],
  });
  if (delivery?.status === 'sent') return null;
  return delivery?.status === 'failed' ? delivery.why : UNCONFIRMED;
}

function wording(course: StoredCourse, purgeAt: Time, now: Time): Omit<Letter, 'recipientId'> {
  const zone = course.generation?.timeZone ?? 'UTC';
  const day = (at: Time): string =>
    DateTime.fromMillis(at, { zone, locale: 'en-US' }).toFormat('DDD');
  const endAt = finishedAt(course);
  const isEnding = course.purgeAt === null && now < endAt;
  const sentences = [
    `On ${day(purgeAt)} or soon after, Class Connections will delete what it holds about ${course.name},`,
    isEnding
      ? `which ends on ${day(endAt)}. Canvas may not let you open it after that day.`
      : 'because the course has ended or is no longer in use.',
    'To keep a copy, open Class Connections and download the roster from Everyone.',
    'Nothing in Canvas will be touched.',
  ];
  return {
    subject: 'Class Connections will delete its data for this course',
    body: sentences.join(' '),
  };
}

import { DateTime } from 'luxon';
import type { Time } from '../../course/time.ts';
import { setPurgeTime } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { log } from '../../system/log.ts';
import { purgedCourses } from '../../system/metrics.ts';
import { eraseCourse } from './erase.ts';
import { keptUntil, PURGE_NOTICE } from './lifetime.ts';
import { sendMessages } from '../messages/send.ts';

/** Tells staff two weeks before a course's data goes, and purges it only once those have passed. */
export async function applyRetention(
  config: Config,
  school: School,
  stored: StoredCourse,
  now: Time,
): Promise<'kept' | 'purged'> {
  const { key, purgeAt } = stored;
  if (now < keptUntil(stored, config.retentionDays) - PURGE_NOTICE) {
    if (purgeAt !== null) await setPurgeTime(key, null);
  } else if (purgeAt === null) {
    await tellStaff(config, school, stored, now + PURGE_NOTICE);
    await setPurgeTime(key, now + PURGE_NOTICE);
  } else if (now >= purgeAt) {
    await eraseCourse(config, stored, null);
    purgedCourses.inc();
    return 'purged';
  }
  return 'kept';
}

/** Staff who no longer open Kith would miss the notice on its pages. */
async function tellStaff(
  config: Config,
  school: School,
  course: StoredCourse,
  purgeAt: Time,
): Promise<void> {
  const { connection, generation } = course;
  if (!school.switches.messaging || connection?.dead !== false) return;
  const day = DateTime.fromMillis(purgeAt, {
    zone: generation?.timeZone ?? 'UTC',
    locale: 'en-US',
  });
  const letter = {
    recipientId: connection.userId,
    subject: 'Class Connections will delete its data for this course',
    body:
      `On ${day.toFormat('DDD')}, Class Connections will delete what it holds about ${course.name}, ` +
      'because the course has ended or its staff no longer open it. To keep a copy, open Class ' +
      'Connections and download the roster from Everyone. Nothing in Canvas will be touched.',
  };
  const key = `purge-${day.toFormat('yyyy-MM-dd')}`;
  await sendMessages(config, {
    school,
    course,
    senderId: connection.userId,
    key,
    letters: [letter],
  }).catch((error: unknown) => {
    log.warn({ course: course.key, err: error }, 'purge notice not sent');
  });
}

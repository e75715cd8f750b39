import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { School } from '../../store/schools.ts';
import type { Config } from '../../system/config.ts';
import { watchingCanvas } from '../sync/watch-canvas.ts';
import { sendDigests } from './digests.ts';
import { isPurgeNoticeDue, sendPurgeNotice } from './purge-notice.ts';

/** Sends all that a course's job is due to. Gives when to go on with the digests, if some are left. */
export function sendMail(
  config: Config,
  school: School,
  held: StoredCourse,
  digestWeek: string | null,
  stop: AbortSignal,
): Promise<Time | null> {
  return watchingCanvas(held, async () => {
    if (isPurgeNoticeDue(config, held, Date.now()))
      await sendPurgeNotice(config, school, held, Date.now());
    return digestWeek === null ? null : sendDigests(config, school, held, digestWeek, stop);
  });
}

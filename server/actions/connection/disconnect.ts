import { clearConnection, syncsElsewhere } from '../../store/courses.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { abandonJobs } from '../../store/work.ts';
import type { Config } from '../../system/config.ts';
import { revokeGrant } from './canvas-access.ts';

/** Stops syncing, and gives the token back to Canvas unless it syncs another course. */
export async function disconnectCourse(config: Config, stored: StoredCourse): Promise<void> {
  await clearConnection(stored.key);
  await abandonJobs({ key: stored.key });
  const userId = stored.connection?.userId;
  if (userId && !(await syncsElsewhere(stored, userId)))
    await revokeGrant(config, stored.schoolId, userId);
}

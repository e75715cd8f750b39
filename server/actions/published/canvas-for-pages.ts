import { LRUCache } from 'lru-cache';
import type { CourseSource } from '../../canvas/source.ts';
import { SECOND } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import type { Config } from '../../system/config.ts';
import { canvasFor } from '../connection/canvas-access.ts';

/** Someone is waiting. */
const IMPATIENT = { attempts: 2, timeout: 10 * SECOND };

const sources = new LRUCache<string, CourseSource, { config: Config; stored: StoredCourse }>({
  max: 200,
  // A client holds its token, and gives up on a route that hangs, so it is soon replaced.
  ttl: 20 * SECOND,
  ttlAutopurge: true,
  ignoreFetchAbort: true,
  async fetchMethod(_name, _stale, { context: { config, stored } }) {
    const { schoolId, connection, canvasId: courseId } = stored;
    const client = await canvasFor(config, schoolId, connection?.userId ?? '', IMPATIENT);
    return { client, courseId };
  },
});

/** A course's pages share one client, which keeps them together within the token's rate limit. */
export function canvasForPages(config: Config, stored: StoredCourse): Promise<CourseSource> {
  const { key, connection } = stored;
  const name = `${key} ${connection?.userId ?? ''} ${connection?.since ?? 0}`;
  return sources.forceFetch(name, { context: { config, stored } });
}

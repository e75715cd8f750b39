import { AUDIENCE_LIFETIME } from '../../course/audience.ts';
import type { Time } from '../../course/time.ts';
import type { StoredCourse } from '../../store/courses.ts';
import { isSyncing } from '../records/lifetime.ts';

export interface SyncHealth {
  label: string;
  /** Someone has to do something. */
  isFault: boolean;
  cause: string | null;
}

export function syncHealth(stored: StoredCourse, now: Time): SyncHealth {
  const { connection, generation, sync } = stored;
  const fine = (label: string): SyncHealth => ({ label, isFault: false, cause: null });
  if (!connection) return fine('Not connected');
  if (connection.dead) return { label: 'Needs reconnecting', isFault: true, cause: sync.error };
  if (!isSyncing(stored, now)) return fine('Ended or unused');
  if (sync.error !== null) return { label: 'Failing', isFault: true, cause: sync.error };
  if (!generation || sync.state !== 'idle') return fine('Syncing');
  return now - generation.syncedAt > AUDIENCE_LIFETIME
    ? {
        label: 'Behind',
        isFault: true,
        cause: 'No worker has reached it for three hours. Check that one is running.',
      }
    : fine('Up to date');
}

import { findDraft, saveDraft } from '../../store/entered/drafts.ts';
import { listDeliveries } from '../../store/entered/messages.ts';
import type { Staff } from '../scope/staff.ts';
import { messagePath } from './compose.ts';

// Whoever cancels on Canvas's consent page comes back with no session, and so with no draft's key.
// Those keys wait in one more of their drafts, which expires with the last of them.
const PARKED = 'parked';

async function parkedKeys({ stored, session }: Staff): Promise<string[]> {
  const keys = await findDraft({ courseKey: stored.key, staffId: session.userId, key: PARKED });
  return keys?.split(' ') ?? [];
}

export async function parkDraft(staff: Staff, key: string): Promise<void> {
  const keys = new Set([...(await parkedKeys(staff)), key]);
  const id = { courseKey: staff.stored.key, staffId: staff.session.userId, key: PARKED };
  await saveDraft(id, [...keys].join(' '));
}

/** The reader's drafts that a trip to Canvas interrupted, and that they have not sent since. */
export async function unsentDraftPaths(staff: Staff): Promise<string[]> {
  const paths: string[] = [];
  for (const key of await parkedKeys(staff)) {
    const id = { courseKey: staff.stored.key, key };
    const isKept = (await findDraft({ ...id, staffId: staff.session.userId })) !== null;
    const statuses = (await listDeliveries(id)).map(({ status }) => status);
    const isUnsent = statuses.length === 0 || statuses.includes('failed');
    if (isKept && isUnsent) paths.push(messagePath(key));
  }
  return paths;
}

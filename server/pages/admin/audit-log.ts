import { z } from 'zod';
import { idFromTyped } from '../../canvas/typed-id.ts';
import { listAudit } from '../../store/audit.ts';
import type { AuditEntry } from '../../store/audit.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, typed } from '../shell/fields.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage, PAGE_SIZE, rowsToSkip } from './frame.ts';

const ACTION_WORDS: Record<AuditEntry['action'], string> = {
  'profile-view': 'Viewed a profile',
  preview: "Previewed a student's page",
  export: 'Exported',
  message: 'Sent a message',
  erasure: 'Erased',
  'staff-restored': 'Restored staff access',
  'act-as-user': 'Launched as another user',
  'false-id': "Was refused a launch under another's user id",
  merge: 'Followed a merge of accounts',
  'new-id': 'Launched with a changed id, which Canvas confirmed',
  switches: 'Changed switches',
  'api-key': 'Changed the API key',
};

const auditQuery = z.object({ user: typed.transform(idFromTyped), skip: rowsToSkip });

export async function showAudit(context: PageContext): Promise<PageReply> {
  const { user, skip } = parse(auditQuery, context.query);
  const entries = await listAudit(context.school.id, { userId: user, skip, limit: PAGE_SIZE + 1 });
  const next = new URLSearchParams({ user, skip: String(skip + PAGE_SIZE) });
  return adminPage(context, 'admin/audit', {
    title: 'Audit log',
    user,
    entries: entries
      .slice(0, PAGE_SIZE)
      .map((entry) => ({ ...entry, what: ACTION_WORDS[entry.action] })),
    more: entries.length > PAGE_SIZE ? `/admin/audit?${next.toString()}` : null,
  });
}

import { range } from 'd3-array';
import { Router } from 'express';
import { z } from 'zod';
import { loadUnflaggedIds } from '../../actions/follow-ups/flagged.ts';
import { partnersFor } from '../../analysis/groups/beacon.ts';
import { toCsv } from '../../files/csv-out.ts';
import { listOptedOutIds } from '../../store/entered/student-choices.ts';
import { staffPage } from '../frame/frame.ts';
import { auditStaff, withClass, studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { optional, parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { download } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { groupsIn, poolOf } from './groups.ts';
import type { GroupsLocals } from './locals.ts';
import { whenPartnerWorks, whenTheyWork } from './words.ts';

const SIZE = { least: 2, usual: 4, most: 30 };
const PARTNERS = 5;
const MOST_STUDENTS_SHOWN = 240;

const SIZE_RULE = `A group's size is a whole number from ${SIZE.least} to ${SIZE.most}.`;
const groupsQuery = z.object({
  size: optional
    .transform((size) => Number(size ?? SIZE.usual))
    .pipe(z.int(SIZE_RULE).min(SIZE.least, SIZE_RULE).max(SIZE.most, SIZE_RULE)),
  student: text,
});

async function pairingIn(staff: Staff): Promise<GroupsLocals['pairing']> {
  const { student: chosen } = parse(groupsQuery, staff.query);
  if (!chosen) return null;
  const { id } = studentFor(staff, chosen);
  const everyone = await poolOf(staff.scope.unfiltered());
  const student = everyone.members.find((member) => member.id === id);
  const optedOut = new Set(await listOptedOutIds(staff.stored.key));
  const willing = (await poolOf(staff.scope)).members.filter((member) => !optedOut.has(member.id));
  if (!student) return { partners: [] };
  const partners = partnersFor(student, willing, everyone.beacon, PARTNERS).map((partner) => ({
    ...partner,
    when: whenPartnerWorks(student, partner),
  }));
  return { student, partners };
}

async function groupsPage(staff: Staff): Promise<PageReply> {
  const { size } = parse(groupsQuery, staff.query);
  const pool = await poolOf(staff.scope);
  const groups = await groupsIn(pool, size);
  const unflaggedIds = await loadUnflaggedIds(staff.school, staff.stored);
  const isolatedIds = new Set(
    pool.members
      .filter(({ id, isolated }) => isolated && !unflaggedIds.has(id))
      .map(({ id }) => id),
  );
  return staffPage(staff, 'groups/index', {
    title: 'Partners and groups',
    students: pool.members,
    pairing: await pairingIn(staff),
    size,
    sizes: range(SIZE.least, SIZE.most + 1),
    groups: groups
      .slice(0, MOST_STUDENTS_SHOWN / size)
      .map((group) => ({ ...group, when: whenTheyWork(group.members) })),
    groupCount: groups.length,
    isolatedIds,
    whollyIsolated: groups.filter(({ members }) => members.every(({ id }) => isolatedIds.has(id)))
      .length,
  });
}

/** In the columns of Canvas's group import, which ignores `name`. */
async function groupsFile(staff: Staff): Promise<PageReply> {
  const { size } = parse(groupsQuery, staff.query);
  const rows = (await groupsIn(await poolOf(staff.scope), size)).flatMap((group) =>
    group.members.map(({ id, name }) => [name, id, group.name]),
  );
  await auditStaff(staff, { action: 'export', detail: `groups of ${size}` });
  const header = ['name', 'canvas_user_id', 'group_name'];
  return download(`groups-of-${size}.csv`, toCsv([header, ...rows]));
}

export const groupsRoutes = Router()
  .get('/groups', allow('staff'), serve(withClass(groupsPage)))
  .get('/groups/import.csv', allow('staff'), serve(withClass(groupsFile)));

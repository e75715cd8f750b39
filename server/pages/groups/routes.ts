import { range } from 'd3-array';
import { partnersFor } from '../../analysis/groups/beacon.ts';
import { toCsv } from '../../files/csv-out.ts';
import { listOptedOutIds } from '../../store/student-choices.ts';
import { UserError } from '../../system/user-error.ts';
import { download, page } from '../shell/reply.ts';
import type { PageReply, Route } from '../shell/reply.ts';
import { auditStaff, staffPage, studentFor } from '../scope/staff.ts';
import type { Staff } from '../scope/staff.ts';
import { classOf, groupsOf } from './groups.ts';
import type { GroupCandidate } from './groups.ts';

const SIZE = { least: 2, usual: 4, most: 30 };
const PARTNERS = 5;
const MOST_STUDENTS_SHOWN = 240;

function sizeIn({ query }: Staff): number {
  const size = Number(query.get('size') ?? SIZE.usual);
  if (Number.isInteger(size) && size >= SIZE.least && size <= SIZE.most) return size;
  throw new UserError(`A group's size is a whole number from ${SIZE.least} to ${SIZE.most}.`);
}

async function pairingIn(staff: Staff): Promise<{ student?: GroupCandidate; partners: GroupCandidate[] } | null> {
  if (!staff.query.get('student')) return null;
  const { id } = studentFor(staff, staff.query.get('student'));
  const everyone = classOf({ ...staff, scope: staff.scope.unfiltered() });
  const student = everyone.members.find((member) => member.id === id);
  const optedOut = new Set(await listOptedOutIds(staff.stored.key));
  const willing = classOf(staff).members.filter((member) => !optedOut.has(member.id));
  const partners = student ? partnersFor(student, willing, everyone.beacon) : [];
  return { student, partners: partners.slice(0, PARTNERS) };
}

async function groupsPage(staff: Staff): Promise<PageReply> {
  const size = sizeIn(staff);
  const groups = groupsOf(staff, size);
  return page('groups/index', {
    title: 'Partners and groups',
    students: classOf(staff).members,
    pairing: await pairingIn(staff),
    size,
    sizes: range(SIZE.least, SIZE.most + 1),
    groups: groups.slice(0, MOST_STUDENTS_SHOWN / size),
    groupCount: groups.length,
    whollyIsolated: groups.filter(({ members }) => members.every(({ isolated }) => isolated))
      .length,
  });
}

/** In the columns of Canvas's group import, which ignores `name`. */
async function groupsFile(staff: Staff): Promise<PageReply> {
  const size = sizeIn(staff);
  const rows = groupsOf(staff, size).flatMap((group) =>
    group.members.map(({ id, name }) => [name, id, group.name]),
  );
  await auditStaff(staff, { action: 'export', detail: `groups of ${size}` });
  const header = ['name', 'canvas_user_id', 'group_name'];
  return download(`groups-of-${size}.csv`, toCsv([header, ...rows]));
}

export const groupsRoutes: Route[] = [
  { method: 'get', path: '/groups', audience: 'staff', handle: staffPage(groupsPage) },
  { method: 'get', path: '/groups/import.csv', audience: 'staff', handle: staffPage(groupsFile) },
];
